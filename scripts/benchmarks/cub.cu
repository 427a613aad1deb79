// cub SIDE: the primitives in CUB, with scratch memory allocated beforehand. Prints "cub case ms".
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cub/cub.cuh>
#include <vector>

__global__ void fill(float *x) {
    size_t n = blockIdx.x * 256ull + threadIdx.x;
    unsigned long long bits = (n + 1) * 0x9e3779b97f4a7c15ull;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ull;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebull;
    x[n] = (bits >> 40) * 0x1p-24f;
}

template <class Call> void report(const char *name, Call call) {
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
    if (cudaGetLastError() == cudaSuccess) printf("cub %s %.3f\n", name, times[10].count());
    cudaFree(scratch);
}

#define REPORT(name, function, ...) \
    report(name, [&](void *scratch, size_t &bytes) { cub::function(scratch, bytes, __VA_ARGS__); })

int main(int, char **words) {
    int size = atoi(words[1]) * atoi(words[1]);
    float *x, *out;
    cudaMalloc(&x, 4ull * size);
    cudaMalloc(&out, 4ull * size);
    fill<<<size / 256, 256>>>(x);
    REPORT("sum", DeviceReduce::Sum, x, out, size);
    REPORT("cumsum", DeviceScan::InclusiveSum, x, out, size);
}
