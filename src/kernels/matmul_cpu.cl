/* Multiplies the loaded [batch][rows][depth] by `right`, which is [batch][panel][depth][WIDTH].
 * Each of the PARTS of a complex number counts as an element. A work-item takes `span` tiles, of
 * BLOCK_ROWS rows by `tile_panels` panels, and keeps the sums of a STRIP of rows in registers. */

#if PARTS == 2
typedef JOIN(FIELD_0, _PART) Scalar;
#else
typedef FIELD_0 Scalar;
#endif
typedef Scalar Row __attribute__((vector_size(PANEL_BYTES), aligned(sizeof(Scalar))));

#define WIDTH (PANEL_BYTES / (int)sizeof(Scalar))
#ifdef __AVX512F__
#define STRIP 12
#else
#define STRIP 6
#endif

/* Rows past the last repeat it, to fill a strip. */
INLINE void load_block(PARAMETERS, GLOBAL Scalar *block, ix first, ix depth, int rows, int steps) {
    for (int row = 0; row < (rows + STRIP - 1) / STRIP * STRIP; row++)
        for (int step = 0; step < steps / PARTS; step += LANES) {
            State loaded;
            load_0(ARGUMENTS, 0, (first + lesser(row, rows - 1) * depth) / PARTS + step,
                   lanes_before(steps / PARTS, step), 0, &loaded);
            JOIN(store_pack_, FIELD_0)
            ((GLOBAL FIELD_0 *)(block + row * BLOCK_DEPTH) + step, loaded.s0, LANES);
        }
}

/* Only `rows` by `columns` of the strip's results exist. */
static __attribute__((noinline)) void multiply_strip(GLOBAL const Scalar *left,
                                                     GLOBAL const Row *panel, int steps,
                                                     GLOBAL Scalar *output, u64 stride, int rows,
                                                     int columns, bool adding) {
    Row sums[STRIP] = {};
    UNROLLED(row, STRIP) PREFETCH(output + row * stride + WIDTH - 1);
#pragma unroll 4
    for (int step = 0; step < steps; step++) {
        Row factors = panel[step];
        UNROLLED(row, STRIP) sums[row] += left[row * BLOCK_DEPTH + step] * factors;
    }
    UNROLLED(row, STRIP) {
        GLOBAL Scalar *to = output + row * stride;
        Row sum = sums[row];
        if (row >= rows) break;
        if (columns == WIDTH) *(GLOBAL Row *)to = adding ? *(GLOBAL Row *)to + sum : sum;
        else ROLLED for (int n = 0; n < columns; n++) to[n] = adding ? to[n] + sum[n] : sum[n];
    }
}

KERNEL matmul(PARAMETERS, u64 rows, u64 depth, u64 columns, u64 tile_panels, u64 first, u64 span,
              u64 tiles, GLOBAL Scalar *blocks, GLOBAL const Row *right, GLOBAL Scalar *output) {
    GLOBAL Scalar *block = blocks + GROUP_ID * BLOCK_ROWS * BLOCK_DEPTH;
    u64 panels = (columns + WIDTH - 1) / WIDTH, across = (panels + tile_panels - 1) / tile_panels;
    u64 down = (rows + BLOCK_ROWS - 1) / BLOCK_ROWS, start = first + GROUP_ID * span;
    for (u64 tile = start; tile < start + span && tile < tiles; tile++) {
        u64 matrix = tile / down / across, left = tile / down % across * tile_panels;
        u64 top = matrix * rows + tile % down * BLOCK_ROWS;
        int height = lesser(matrix * rows + rows - top, BLOCK_ROWS);
        for (u64 done = 0; done < depth; done += BLOCK_DEPTH) {
            int steps = lesser(depth - done, BLOCK_DEPTH);
            load_block(ARGUMENTS, block, top * depth + done, depth, height, steps);
            for (u64 panel = left; panel < left + tile_panels && panel < panels; panel++)
                for (int row = 0; row < height; row += STRIP)
                    multiply_strip(block + row * BLOCK_DEPTH,
                                   right + (matrix * panels + panel) * depth + done, steps,
                                   output + (top + row) * columns + panel * WIDTH, columns,
                                   height - row, lesser(columns - panel * WIDTH, WIDTH), done > 0);
        }
    }
}
