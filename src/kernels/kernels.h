/* The text of each .cl file in this folder, which the build embeds. */
#ifndef LCX_KERNELS_H
#define LCX_KERNELS_H

/* Before the generated code. */
extern const char lcx_types_cl[], lcx_plain_c_cl[], lcx_values_gpu_cl[], lcx_values_cpu_cl[];
extern const char lcx_operations_cl[], lcx_indices_cl[], lcx_random_cl[], lcx_atomics_cl[],
    lcx_search_cl[];

/* After it: helpers, and the skeletons. */
extern const char lcx_warp_cl[], lcx_group_cl[], lcx_lanes_cl[], lcx_stages_cl[],
    lcx_look_back_cl[];
extern const char lcx_map_gpu_cl[], lcx_map_cpu_cl[];
extern const char lcx_reduce_gpu_cl[], lcx_reduce_cpu_cl[];
extern const char lcx_scan_rows_gpu_cl[], lcx_scan_rows_cpu_cl[];
extern const char lcx_scan_columns_gpu_cl[], lcx_scan_columns_cpu_cl[];

extern const char lcx_compact_gpu_cl[], lcx_compact_cpu_cl[];
extern const char lcx_bins_cl[], lcx_histogram_gpu_cl[], lcx_histogram_cpu_cl[];
extern const char lcx_sort_keys_cl[], lcx_sort_level_cl[], lcx_sort_tile_gpu_cl[],
    lcx_sort_batch_cpu_cl[];
extern const char lcx_sort_split_gpu_cl[], lcx_sort_split_cpu_cl[];
extern const char lcx_sort_leaf_gpu_cl[], lcx_sort_leaf_cpu_cl[], lcx_sort_short_gpu_cl[];

#endif
