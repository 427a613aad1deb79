/* What the parts of plotting share. plot_points.c reduces a series to the points that show, plot.c
 * writes a script that draws them, and gnuplot.c runs that. */
#ifndef LCX_PLOT_H
#define LCX_PLOT_H

#include "io/contents.h"
#include "io/pixels.h"

/* The caller frees `at`, also after a failure. */
typedef struct {
    double (*at)[2];
    int64_t count;
    bool is_raster; /* each is a pixel that the series covers, in no order */
} Points;

/* For a plot whose width and height are in pixels. A histogram gives each edge, with the count
 * that follows it. */
lcl_status lcx_plot_points(const lcl_plot *plot, const lcl_series *series, Points *points);

/* Runs gnuplot on a script, and gives what it draws. */
lcl_status lcx_run_gnuplot(FILE *script, Contents *picture);

static inline bool has_range(const lcl_plot_axis *axis) {
    return axis->range[0] != 0 || axis->range[1] != 0;
}

#endif
