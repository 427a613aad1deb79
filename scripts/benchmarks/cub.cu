// cub primitives|sorts SIZE...: CUB, with scratch memory allocated beforehand. Prints "cub case
// ms".
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cub/cub.cuh>
#include <string>
#include <vector>

using Wide = unsigned long long;

// Those before UNIT are the distributions of sorts.lua.
enum Kind { UNIFORM, NORMAL, ZIPF, FEW, SORTED, REVERSED, CONSTANT, UNIT, WIDE };
const char *const names[] = {"uniform", "normal", "zipf", "few", "sorted", "reversed", "constant"};

__global__ void fill(void *data, int size, Kind kind) {
    unsigned n = blockIdx.x * 256 + threadIdx.x;
    Wide bits = (n + 1) * 0x9e3779b97f4a7c15ull;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ull;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebull;
    double open = ((bits >> 12) + 0.5) * 0x1p-52;
    unsigned high = bits >> 32;
    const unsigned keys[] = {high,
                             __float_as_uint(normcdfinv(open)),
                             unsigned(1 / (open * open)),
                             high % 16 * 0x9e3779b1,
                             7 * n,
                             ~(7 * n),
                             7,
                             __float_as_uint((high >> 8) * 0x1p-24f)};
    if (n < size && kind == WIDE) static_cast<Wide *>(data)[n] = bits;
    else if (n < size) static_cast<unsigned *>(data)[n] = keys[kind];
}

template <class Call> void report(const std::string &name, Call call) {
    size_t bytes = 0;
    void *scratch;
    call(nullptr, bytes);
    cudaMalloc(&scratch, bytes);
    std::vector<std::chrono::duration<double, std::milli>> times;
    for (int run = 0; run < 21; run++) {
        cudaDeviceSynchronize();
        auto start = std::chrono::steady_clock::now();
        call(scratch, bytes);
        cudaDeviceSynchronize();
        times.push_back(std::chrono::steady_clock::now() - start);
    }
    std::sort(times.begin(), times.end());
    if (cudaGetLastError() == cudaSuccess) printf("cub %s %.3f\n", name.c_str(), times[10].count());
    cudaFree(scratch);
}

#define REPORT(name, function, ...) \
    report(name, [&](void *scratch, size_t &bytes) { cub::function(scratch, bytes, __VA_ARGS__); })

struct AboveHalf {
    __device__ bool operator()(float x) const { return x > 0.5f; }
};

template <class Key>
void report_sort(const std::string &name, Kind kind, void *in, void *out, int size) {
    fill<<<size / 256 + 1, 256>>>(in, size, kind);
    REPORT(name, DeviceRadixSort::SortKeys, static_cast<Key *>(in), static_cast<Key *>(out), size);
}

void report_primitives(float *x, float *out, int size) {
    report_sort<float>("sort", UNIT, x, out, size);
    REPORT("sum", DeviceReduce::Sum, x, out, size);
    REPORT("cumsum", DeviceScan::InclusiveSum, x, out, size);
    REPORT("filter", DeviceSelect::If, x, out, (int *)out + size, size, AboveHalf());
    report_sort<Wide>("sort_uint64", WIDE, x, out, size);
    report_sort<unsigned>("sort_uint32", UNIFORM, x, out, size);
    REPORT("sort_by_key", DeviceRadixSort::SortPairs, (unsigned *)x, (unsigned *)out, x + size,
           out + size, size);
}

void report_sorts(float *in, float *out, int size) {
    for (int kind = 0; kind < UNIT; kind++) {
        auto report_one = kind == NORMAL ? report_sort<float> : report_sort<unsigned>;
        report_one(names[kind] + std::to_string(size), Kind(kind), in, out, size);
    }
}

int main(int count, char **words) {
    for (int n = 2; n < count; n++) {
        int size = atoi(words[n]);
        float *in, *out;
        cudaMalloc(&in, 8ull * size);
        cudaMalloc(&out, 8ull * size);
        (words[1] == std::string("sorts") ? report_sorts : report_primitives)(in, out, size);
        cudaFree(in);
        cudaFree(out);
    }
}
