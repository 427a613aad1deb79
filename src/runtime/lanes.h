/* A context's queues, and the order between them. The work in a lane is numbered by marks, and each
 * buffer remembers the marks of its latest uses, so a lane waits for just the work that it must.
 * The caller holds the context's lock. */
#ifndef LCX_LANES_H
#define LCX_LANES_H

#include "driver/driver.h"
#include "luacl/stream.h"

enum { LANE_DEFAULT, LANE_UP, LANE_DOWN, LANE_FIRST_STREAM, MAX_LANES = 16 };

#define KEPT_MARKS 32 /* a wait for an older mark is for the oldest of these */

/* The work in a lane up to a mark. Mark 0 is no work. */
typedef struct {
    int lane;
    uint64_t mark;
} Ticket;

typedef struct {
    Queue *queue;    /* NULL until first use */
    uint64_t closed; /* the latest mark; new work belongs to the next */
    uint64_t reached;
    uint64_t followed[MAX_LANES];
    Event *events[KEPT_MARKS];
    bool has_unmarked_work;
    double work; /* launched since it last finished, in the operation table's units */
} Lane;

/* The uses of a buffer that later ones may have to wait for. */
typedef struct {
    Ticket written;
    unsigned lanes; /* a bit for each of `marks` that counts */
    uint64_t marks[MAX_LANES];
} Uses;

struct lcl_stream {
    lcl_context *context;
    int lane;
};

/* The lane of this thread's stream, if that is the context's, and otherwise the default. */
int lcx_current_lane(const lcl_context *context);

lcl_status lcx_lane_open(lcl_context *context, int lane);

/* Ends the work that belongs to the lane's next mark, and gives its ticket. */
lcl_status lcx_lane_mark(lcl_context *context, int lane, Ticket *ticket);

/* Makes the lane's later work wait for the ticket's. */
lcl_status lcx_lane_follow(lcl_context *context, int lane, Ticket ticket);

/* Call just before queueing work that uses a buffer. */
lcl_status lcx_lane_use(lcl_context *context, int lane, Uses *uses, bool writing);

lcl_status lcx_lane_finish(lcl_context *context, int lane);

lcl_status lcx_ticket_await(lcl_context *context, Ticket ticket);

bool lcx_ticket_is_done(lcl_context *context, Ticket ticket);

/* Whether `lane` could write a buffer without waiting for another stream. */
bool lcx_uses_allow(lcl_context *context, const Uses *uses, int lane);

lcl_status lcx_uses_await(lcl_context *context, const Uses *uses);

lcl_status lcx_lanes_finish(lcl_context *context);

void lcx_lanes_close(lcl_context *context);

#endif
