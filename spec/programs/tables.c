/* Takes a table through each format, in the folder that is named, and prints what comes back. */
#include "luacl.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void show(const lcl_array *array) {
    char *text = lcl_to_string(array);
    puts(text ? text : lcl_error());
    free(text);
}

static void use_csv(lcl_context *context, const lcl_array *levels) {
    const lcl_column columns[] = {{"site", NULL, (const char *[]){"Oslo", "=1+2", "a;b"}, 3},
                                  {"level", levels}};
    lcl_write_csv("sites.csv", &(lcl_table){2, columns}, &(lcl_write_csv_options){.decimal = ','});
    lcl_table *table = lcl_read_csv(context, "sites.csv", NULL);
    const lcl_column *sites = lcl_table_column(table, "site");
    for (int64_t n = 0; sites && n < sites->text_count; n++) puts(sites->texts[n]);
    show(lcl_table_array(table, "site"));
    show(lcl_table_array(table, "depth"));
    lcl_array *kept = lcl_view(lcl_table_array(table, "level"));
    lcl_table_free(table);
    show(kept);
    lcl_read_csv_options wrong = {.types = (lcl_column_type[]){{"level", LCL_INT8}, {0}}};
    show(lcl_table_array(lcl_read_csv(context, "sites.csv", &wrong), "level"));
}

static void use_npz(lcl_context *context, const lcl_array *levels) {
    lcl_save_npz("levels.npz", &(lcl_table){1, &(lcl_column){"level", levels}}, true);
    lcl_table *table = lcl_load_npz(context, "levels.npz", NULL);
    show(lcl_table_array(table, "level"));
    lcl_table_free(table);
    show(lcl_table_array(lcl_load_npz(context, "levels.npz", (const char *[]){"x", NULL}), "x"));
}

static void use_pictures(lcl_context *context, const lcl_array *levels) {
    lcl_write_image("grey.png", lcl_from_data(context, "ab", LCL_UINT8, 2, (int64_t[]){1, 2}),
                    NULL);
    show(lcl_read_image(context, "grey.png"));
    show(lcl_read_image(context, "sites.csv"));
    char *text = lcl_plot_text(&(lcl_plot){&(lcl_series){.y = levels}, 1, "Levels"});
    puts(text ? text : lcl_error());
    free(text);
}

int main(int count, char **words) {
    if (count != 2 || chdir(words[1]) != 0) return 2;
    lcl_context *context = lcl_context_create(NULL);
    lcl_scope scope = lcl_scope_begin();
    const lcl_array *levels =
        lcl_from_data(context, (float[]){0.5f, 2, -1}, LCL_FLOAT32, 1, (int64_t[]){3});
    use_csv(context, levels);
    use_npz(context, levels);
    use_pictures(context, levels);
    lcl_scope_end(scope);
    lcl_context_release(context);
    return 0;
}
