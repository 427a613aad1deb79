#include "numerics/roots.h"

#include "base/budget.h"
#include "numerics/memo.h"

#include <math.h>
#include <stdlib.h>

static int64_t turns_of(const Roots *roots, int64_t n) {
    __extension__ __int128 wide = n;
    if (roots->kind == ROOTS_LANES) return n / CPU_LANES * (n % CPU_LANES) % roots->order;
    return (int64_t)(wide * (roots->kind == ROOTS_CHIRP ? n : roots->step) % roots->order);
}

/* Whole quarter turns are taken out first, which keeps the angle's rounding error small. */
static lcl_value root(int64_t turns, int64_t order) {
    int64_t quarters = (4 * turns + order / 2) / order;
    double angle = M_PI_2 * (double)(4 * turns - quarters * order) / (double)order;
    const double cosines[] = {cos(angle), -sin(angle), -cos(angle), sin(angle)};
    return complex_value(cosines[quarters % 4], cosines[(quarters + 1) % 4]);
}

static lcl_array *compute(lcl_context *context, Roots roots) {
    size_t size = lcl_dtype_size(roots.dtype);
    char *table = lcx_allocate_charged((size_t)roots.count * size, 0);
    if (!table) return NULL;
    for (int64_t n = 0; n < roots.count; n++)
        lcl_value_store(root(turns_of(&roots, n), roots.order), roots.dtype, table + n * size);
    lcl_array *array = lcl_from_data(context, table, roots.dtype, 1, &roots.count);
    lcx_free_charged(table);
    return array;
}

lcl_array *lcx_roots(lcl_context *context, Roots roots) {
    return lcx_roots_from(context, roots, compute);
}

/* The context keeps a node, since a handle would keep the context. */
static void discard(void *node) { lcx_node_release(node); }

lcl_array *lcx_roots_from(lcl_context *context, Roots roots, RootsMaker *make) {
    MemoKey key = {discard, {roots.kind, roots.dtype, roots.count, roots.order, roots.step}};
    context_lock(context);
    Node *kept = lcx_memo_find(context, &key);
    lcl_array *table = kept ? lcx_wrap(context, node_retain(kept), &(Layout){1, 0, {roots.count}})
                            : make(context, roots);
    if (!kept && table &&
        lcx_memo_add(context, &key, node_retain(table->node), node_bytes(table->node)) != LCL_OK)
        table = NULL;
    context_unlock(context);
    return table;
}
