/* Sorting, grouping and searching in C: who spent the most in a list of orders. */
#include <luacl.h>

#include <stdio.h>
#include <stdlib.h>

enum { ORDERS = 10, BEST = 3 };

static const int32_t customers[ORDERS] = {407, 112, 930, 112, 655, 407, 218, 930, 112, 407};
static const float amounts[ORDERS] = {20, 5.5f, 70, 12, 64, 8, 3, 11.25f, 9, 14};

static bool report(lcl_context *context) {
    const int64_t shape[] = {ORDERS};
    lcl_array *sorted[2], *totals[2], *best[2];
    lcl_sort_by_key(lcl_from_data(context, customers, LCL_INT32, 1, shape),
                    lcl_from_data(context, amounts, LCL_FLOAT32, 1, shape), 0, false, sorted);
    lcl_reduce_by_key(sorted[0], sorted[1], LCL_ADD, totals);
    lcl_topk(totals[1], BEST, 0, true, 0, best);
    lcl_array *winners = lcl_take(totals[0], best[1], 0, 0);
    lcl_array *run_lengths = lcl_sub(lcl_searchsorted(sorted[0], winners, true, 0),
                                     lcl_searchsorted(sorted[0], winners, false, 0));
    int32_t who[BEST];
    float spent[BEST];
    int64_t orders[BEST];
    if (lcl_read(winners, who, sizeof who) != LCL_OK ||
        lcl_read(best[0], spent, sizeof spent) != LCL_OK ||
        lcl_read(run_lengths, orders, sizeof orders) != LCL_OK)
        return false;
    puts("customer  orders   spent");
    for (int n = 0; n < BEST; n++) printf("%8d%8d%8.2f\n", who[n], (int)orders[n], spent[n]);
    return true;
}

int main(void) {
    lcl_context *context = lcl_context_create(NULL);
    lcl_scope scope = lcl_scope_begin();
    bool succeeded = report(context);
    if (!succeeded) fprintf(stderr, "%s\n", lcl_error());
    lcl_scope_end(scope);
    lcl_context_release(context);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
