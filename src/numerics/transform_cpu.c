/* Fourier transforms on a CPU. Each pass over memory makes transforms short enough for a cache, a
 * line in each lane; Stockham's ordering joins them into longer ones. The static functions are
 * called within a scope. */
#include "algorithm/passes.h"
#include "numerics/roots.h"
#include "numerics/transform.h"

#include <math.h>

#define LONGEST_RADIX 2048 /* of a pass, in complex64 */
#define LARGEST_PRIME 127  /* a length with a larger factor becomes a convolution */
#define FINE_ROOTS 2048    /* a root is one of these times one from a coarse table */

static const Skeleton stockham = {"fft",
                                  {NULL},
                                  {lcx_contract_cl, lcx_fft_packs_cpu_cl, lcx_fft_cpu_cl},
                                  {"FINE_ROOTS", "PAIRS", "LONGEST_RADIX", "LARGEST_PRIME"}};
static const Skeleton untangling = {"fft_real",
                                    {NULL},
                                    {lcx_contract_cl, lcx_fft_packs_cpu_cl, lcx_fft_real_cpu_cl},
                                    {"FINE_ROOTS"}};

typedef struct {
    lcl_array *coarse, *fine;
} Twiddles;

/* The fine table goes on for a pack past its end. */
static Twiddles twiddles_of(lcl_context *context, lcl_dtype dtype, int64_t order) {
    int64_t coarse = order / FINE_ROOTS + 1, fine = smaller(order, FINE_ROOTS) + CPU_LANES;
    return (Twiddles){lcx_roots(context, (Roots){ROOTS_RAMP, dtype, coarse, order, FINE_ROOTS}),
                      lcx_roots(context, (Roots){ROOTS_RAMP, dtype, fine, order, 1})};
}

/* How many of `count` jobs, of `size` elements each, a work-item takes. */
static int64_t span_of(const lcl_context *context, int64_t count, int64_t size) {
    return larger(divide_up(count, context->tuning.groups), context->tuning.grain / 4 / size);
}

static bool has_small_factors(int64_t length) {
    for (int factor = 2; factor <= LARGEST_PRIME && length > 1; factor++)
        while (length % factor == 0) length /= factor;
    return length == 1;
}

/* The factor of `rest` that the next pass takes. Too few `lines` to fill the lanes are split. */
static int64_t choose_radix(int64_t rest, int64_t lines, lcl_dtype dtype) {
    int64_t longest = LONGEST_RADIX * INT64_C(8) / (int64_t)lcl_dtype_size(dtype);
    if (rest <= longest && (lines >= CPU_LANES / 2 || rest < 256)) return rest;
    double passes = fmax(2, ceil(log2((double)rest) / log2((double)longest)));
    int64_t even_share = llround(pow((double)rest, 1 / passes));
    for (int64_t radix = even_share; radix <= longest; radix++)
        if (rest % radix == 0) return radix;
    while (rest % even_share) even_share--;
    return even_share;
}

/* One pass, of the `rest` that is left of the length. `input` is complex. For a real signal, the
 * first pass pairs its real parts, and the last one's pairs are its samples. */
static lcl_array *run_pass(const Transform *whole, const lcl_array *input, int64_t rest,
                           int64_t radix) {
    lcl_context *context = input->context;
    int64_t size = whole->outer * whole->length * whole->inner, parts = rest / radix,
            stride = whole->length / rest * whole->inner;
    int64_t run = stride > 1 ? stride : parts > 1 ? parts : whole->outer;
    int64_t packs = size / radix / run * divide_up(run, CPU_LANES),
            span = span_of(context, packs, radix * CPU_LANES), groups = divide_up(packs, span);
    bool pairs = whole->real && !whole->inverse && rest == whole->length,
         samples = whole->real && whole->inverse && parts == 1;
    Roots roots = {ROOTS_RAMP, whole->dtype, radix, radix, 1},
          lanes = {ROOTS_LANES, whole->dtype, radix * CPU_LANES, rest};
    lcl_array *own_roots = lcx_roots(context, roots),
              *lane_roots = parts > 1 && stride == 1 ? lcx_roots(context, lanes) : own_roots;
    Twiddles twiddles =
        parts > 1 ? twiddles_of(context, whole->dtype, rest) : (Twiddles){own_roots, own_roots};
    lcl_array *lines = lcx_buffer(context, whole->dtype, groups * (radix + CPU_LANES) * CPU_LANES);
    lcl_array *output = samples ? lcx_buffer(context, part_dtype(whole->dtype), 2 * size)
                                : lcx_buffer(context, whole->dtype, size);
    if (!own_roots || !lane_roots || !twiddles.coarse || !twiddles.fine || !lines || !output)
        return NULL;
    Pass pass = {&stockham,
                 {FINE_ROOTS, pairs, LONGEST_RADIX, LARGEST_PRIME},
                 1,
                 groups,
                 ARGUMENTS(number_argument(size), number_argument(radix), number_argument(parts),
                           number_argument(stride), number_argument(span),
                           number_argument(whole->inverse), buffer_argument(own_roots),
                           buffer_argument(lane_roots), buffer_argument(twiddles.coarse),
                           buffer_argument(twiddles.fine), buffer_argument(lines),
                           buffer_argument(output))};
    return lcx_launch(context, &pass, &input, 1) == LCL_OK ? output : NULL;
}

/* These kernels are slow to compile, so only a large input's expression is fused into them. */
static lcl_array *loadable(const lcl_array *input, lcl_dtype dtype) {
    if (!input) return NULL;
    lcl_array *numbers =
        input->node->dtype == dtype && is_whole(input) ? lcl_view(input) : lcl_astype(input, dtype);
    bool fused = lcl_size(input) >= input->context->tuning.grain;
    return fused || lcl_eval(&numbers, 1) == LCL_OK ? numbers : NULL;
}

static lcl_array *run_passes(const Transform *whole, const lcl_array *input) {
    lcl_array *output = loadable(input, whole->dtype);
    for (int64_t rest = whole->length, radix; output && rest > 1; rest /= radix) {
        radix =
            choose_radix(rest, whole->outer * whole->inner * (whole->length / rest), whole->dtype);
        lcl_array *earlier = output;
        lcl_scope scope = lcl_scope_begin();
        output = lcl_scope_return(scope, run_pass(whole, earlier, rest, radix));
        lcl_release(earlier);
    }
    return output;
}

/* Bluestein's method: a transform of any length is a convolution with a chirp. */

static lcl_array *chirp_of(lcl_context *context, lcl_dtype dtype, int64_t length) {
    return lcx_roots(context, (Roots){ROOTS_CHIRP, dtype, length, 2 * length});
}

static lcl_array *make_chirp_spectrum(lcl_context *context, Roots roots) {
    int64_t length = roots.order / 2, gap = roots.count - (2 * length - 1);
    lcl_array *chirp = lcl_conj(chirp_of(context, roots.dtype, length));
    const lcl_array *pieces[] = {chirp, lcl_zeros(context, roots.dtype, 1, &gap),
                                 lcl_slice(chirp, 0, length - 1, 0, -1)};
    return run_passes(&(Transform){1, roots.count, 1, roots.dtype}, lcl_concat(pieces, 3, 0));
}

static lcl_array *transform_by_chirp(const Transform *whole, const lcl_array *input) {
    if (!input) return NULL;
    lcl_context *context = input->context;
    int64_t length = whole->length, padded = lcx_quick_length(2 * length - 1);
    Transform longer = {whole->outer, padded, whole->inner, whole->dtype};
    const int64_t shape[] = {whole->outer, length, whole->inner},
                  longer_shape[] = {whole->outer, padded, whole->inner};
    lcl_array *chirp = lcl_expand_dims(chirp_of(context, whole->dtype, length), 1);
    lcl_array *filter =
        lcx_roots_from(context, (Roots){ROOTS_CHIRP_SPECTRUM, whole->dtype, padded, 2 * length},
                       make_chirp_spectrum);
    lcl_array *signal = lcl_reshape(whole->inverse ? lcl_conj(input) : input, 3, shape);
    lcl_array *spectrum = run_passes(
        &longer, lcx_shift(lcl_mul(signal, chirp), 1, 0, padded, LCL_PAD_CONSTANT, real_value(0)));
    longer.inverse = true;
    lcl_array *filtered = run_passes(
        &longer, lcl_mul(lcl_reshape(spectrum, 3, longer_shape), lcl_expand_dims(filter, 1)));
    lcl_array *output =
        lcl_mul(lcl_slice(lcl_reshape(filtered, 3, longer_shape), 1, 0, length, 1), chirp);
    if (whole->inverse) output = lcl_mul(lcl_conj(output), lcl_real(1 / (double)length));
    return lcl_flatten(output);
}

/* A real signal is transformed as half as many complex numbers. This turns their spectrum into the
 * signal's, or back. */
static lcl_array *untangle(const Transform *half, const lcl_array *input) {
    if (!(input = loadable(input, half->dtype))) return NULL;
    lcl_context *context = input->context;
    int64_t packs = half->outer * divide_up(half->length, CPU_LANES),
            span = span_of(context, packs, CPU_LANES / 4);
    Twiddles twiddles = twiddles_of(context, half->dtype, 2 * half->length);
    lcl_array *output =
        lcx_buffer(context, half->dtype, half->outer * (half->length + !half->inverse));
    if (!twiddles.coarse || !twiddles.fine || !output) return NULL;
    Pass pass = {&untangling,
                 {FINE_ROOTS},
                 1,
                 divide_up(packs, span),
                 ARGUMENTS(number_argument(half->length), number_argument(packs),
                           number_argument(span), number_argument(half->inverse),
                           buffer_argument(twiddles.coarse), buffer_argument(twiddles.fine),
                           buffer_argument(output))};
    return lcx_launch(context, &pass, &input, 1) == LCL_OK ? output : NULL;
}

static lcl_array *transform_real_by_chirp(const Transform *half, const lcl_array *input) {
    if (!half->inverse) {
        lcl_array *pairs = lcl_reshape(input, 2, (int64_t[]){-1, 2});
        return untangle(half, transform_by_chirp(half, lcl_complex(lcl_select(pairs, 1, 0),
                                                                   lcl_select(pairs, 1, 1))));
    }
    lcl_array *pairs = transform_by_chirp(half, untangle(half, input));
    return lcl_flatten(
        lcl_stack((const lcl_array *[]){lcl_real_part(pairs), lcl_imag_part(pairs)}, 2, 1));
}

lcl_array *lcx_transform_cpu(const Transform *transform, const lcl_array *input) {
    bool direct = has_small_factors(transform->length);
    if (!transform->real)
        return direct ? run_passes(transform, input) : transform_by_chirp(transform, input);
    Transform half = *transform;
    half.length /= 2;
    if (!direct) return transform_real_by_chirp(&half, input);
    return half.inverse ? run_passes(&half, untangle(&half, input))
                        : untangle(&half, run_passes(&half, input));
}
