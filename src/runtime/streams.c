/* Streams, events and pinned memory, as callers see them. */
#include "base/error.h"
#include "runtime/context.h"

#include <stdlib.h>

static _Thread_local lcl_stream *current;

int lcx_current_lane(const lcl_context *context) {
    const lcl_stream *stream = current;
    return stream && stream->context == context ? stream->lane : LANE_DEFAULT;
}

lcl_stream *lcl_stream_create(lcl_context *context) {
    lcl_stream *stream = context ? lcx_allocate(sizeof *stream) : NULL;
    if (!stream) return NULL;
    context_lock(context);
    int lane = LANE_FIRST_STREAM + (int)(context->streams++ % (MAX_LANES - LANE_FIRST_STREAM));
    lcl_status status = lcx_lane_open(context, lane);
    context_unlock(context);
    *stream = (lcl_stream){lcl_context_retain(context), lane};
    if (status == LCL_OK) return stream;
    lcl_stream_release(stream);
    return NULL;
}

void lcl_stream_release(lcl_stream *stream) {
    if (!stream) return;
    if (current == stream) current = NULL;
    lcl_context_release(stream->context);
    free(stream);
}

lcl_stream *lcl_stream_use(lcl_stream *stream) {
    lcl_stream *previous = current;
    current = stream;
    return previous;
}

static Ticket ticket_of(lcl_event event) { return (Ticket){event.queue, event.number}; }

/* A new mark would not be done at once, even in an idle stream. */
lcl_status lcl_stream_mark(lcl_stream *stream, lcl_event *event) {
    if (!stream) return lcx_failure();
    context_lock(stream->context);
    const Lane *lane = &stream->context->lanes[stream->lane];
    Ticket ticket = {stream->lane, lane->closed};
    lcl_status status =
        lane->has_unmarked_work ? lcx_lane_mark(stream->context, stream->lane, &ticket) : LCL_OK;
    context_unlock(stream->context);
    *event = (lcl_event){stream->context, ticket.lane, ticket.mark};
    return status;
}

lcl_status lcl_stream_follow(lcl_stream *stream, lcl_event event) {
    if (!stream) return lcx_failure();
    if (event.context != stream->context)
        return lcx_fail(LCL_INVALID, "the stream and the event are in different contexts");
    context_lock(stream->context);
    lcl_status status = lcx_lane_follow(stream->context, stream->lane, ticket_of(event));
    context_unlock(stream->context);
    return status;
}

lcl_status lcl_stream_wait(lcl_stream *stream) {
    if (!stream) return lcx_failure();
    context_lock(stream->context);
    lcl_status status = lcx_lane_finish(stream->context, stream->lane);
    context_unlock(stream->context);
    return status;
}

bool lcl_event_done(lcl_event event) {
    if (!event.context) return true;
    context_lock(event.context);
    bool done = lcx_ticket_is_done(event.context, ticket_of(event));
    context_unlock(event.context);
    return done;
}

lcl_status lcl_event_wait(lcl_event event) {
    if (!event.context) return LCL_OK;
    context_lock(event.context);
    lcl_status status = lcx_ticket_await(event.context, ticket_of(event));
    context_unlock(event.context);
    return status;
}

struct lcl_pinned {
    lcl_context *context;
    Pinned block;
};

lcl_pinned *lcl_pinned_create(lcl_context *context, size_t bytes) {
    lcl_pinned *pinned = context ? lcx_allocate_zeroed(sizeof *pinned) : NULL;
    if (!pinned) return NULL;
    pinned->context = lcl_context_retain(context);
    context_lock(context);
    lcl_status status = lcx_pin(context, &pinned->block, bytes ? bytes : 1);
    context_unlock(context);
    if (status == LCL_OK) return pinned;
    lcl_pinned_release(pinned);
    return NULL;
}

void *lcl_pinned_data(const lcl_pinned *pinned) { return pinned->block.data; }

void lcl_pinned_release(lcl_pinned *pinned) {
    if (!pinned) return;
    context_lock(pinned->context);
    lcx_lanes_finish(pinned->context);
    lcx_unpin(pinned->context, &pinned->block);
    context_unlock(pinned->context);
    lcl_context_release(pinned->context);
    free(pinned);
}
