/* Sorting and searching. NaNs come last in either direction, and equal keys keep their order.
 *
 * A sort starts when it is called, with its argument's expression fused in. LCL_NO_AXIS flattens
 * first. `origin`, 0 or 1, is the index of a first element. Where there are several `results`, a
 * failure makes them all NULL. */
#ifndef LUACL_ORDER_H
#define LUACL_ORDER_H

#include "algorithm.h"
#include "array.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The elements in order along an axis. Of a 0 and a -0, either may come first. */
lcl_array *lcl_sort(const lcl_array *array, int axis, bool descending);

/* The int64 indices along an axis that would put the elements in order. */
lcl_array *lcl_argsort(const lcl_array *array, int axis, bool descending, int origin);

/* Gives the sorted keys, and the values in the same order. The values have the keys' shape, or a
 * row for each key. */
lcl_status lcl_sort_by_key(const lcl_array *keys, const lcl_array *values, int axis,
                           bool descending, lcl_array *results[2]);

/* lcl_argsort by several keys of one length. The first decides, and each other breaks its ties. */
lcl_array *lcl_argsort_by(const lcl_array *const *keys, int count, bool descending, int origin);

/* Gives the first `count` elements of a sort along an axis, and their indices. */
lcl_status lcl_topk(const lcl_array *array, int64_t count, int axis, bool descending, int origin,
                    lcl_array *results[2]);

/* The element that an ascending sort of the flattened array would have at `index`, with no axes. */
lcl_array *lcl_nth(const lcl_array *array, int64_t index);

/* The value that a `fraction` of the way through the sorted elements has, interpolated linearly.
 * It is NaN if any element is. */
lcl_array *lcl_quantile(const lcl_array *array, double fraction, const lcl_reduce_options *options);

/* lcl_quantile half of the way through. */
lcl_array *lcl_median(const lcl_array *array, const lcl_reduce_options *options);

/* A lazy bool with no axes: whether every line along an axis is in order. */
lcl_array *lcl_is_sorted(const lcl_array *array, int axis, bool descending);

/* All the elements of two sorted arrays, in order. */
lcl_array *lcl_merge(const lcl_array *a, const lcl_array *b);

/* Lazily, where each of `values` would go in an ascending array with one axis: before any elements
 * that equal it or, on the `right`, after them. */
lcl_array *lcl_searchsorted(const lcl_array *sorted, const lcl_array *values, bool right,
                            int origin);

/* Gives the next arrangement of the flattened elements in dictionary order or, `backwards`, the one
 * before; and a bool with no axes, which is false if that wrapped round. */
lcl_status lcl_next_permutation(const lcl_array *array, bool backwards, lcl_array *results[2]);

/* The `count` int64 from `origin` up, in random order. */
lcl_array *lcl_random_permutation(lcl_context *context, lcl_generator *generator, int64_t count,
                                  int origin);

/* The rows in random order. */
lcl_array *lcl_random_shuffle(const lcl_array *array, lcl_generator *generator);

#ifdef __cplusplus
}
#endif
#endif
