// boost SIZE: the primitives in Boost.Compute, on its default device. Prints "boost case ms".
#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute.hpp>
#include <chrono>
#include <cstdio>
#include <random>

namespace compute = boost::compute;

template <class Call>
void report(
    const char *name, Call call, std::function<void()> reset = [] {}) {
    std::vector<std::chrono::duration<double, std::milli>> times;
    for (int run = 0; run < 4; run++) {
        reset();
        compute::system::finish();
        auto start = std::chrono::steady_clock::now();
        call();
        compute::system::finish();
        times.push_back(std::chrono::steady_clock::now() - start);
    }
    std::sort(times.begin() + 1, times.end());
    printf("boost %s %.3f\n", name, times[2].count());
}

template <class Key> void report_sort(const char *name, const std::vector<Key> &given) {
    compute::vector<Key> keys(given.size());
    report(
        name, [&] { compute::sort(keys.begin(), keys.end()); }, [&] { keys = given; });
}

int main(int, char **words) {
    size_t size = strtoull(words[1], nullptr, 10);
    std::mt19937_64 random;
    std::vector<cl_ulong> wide(size);
    std::vector<float> floats(size);
    for (size_t n = 0; n < size; n++) floats[n] = ((wide[n] = random()) >> 40) * 0x1p-24f;
    std::vector<unsigned> narrow(wide.begin(), wide.end());
    compute::vector<float> x(floats), out(size);
    compute::vector<unsigned> keys(size), values(size);
    float total;
    report("sum", [&] { compute::reduce(x.begin(), x.end(), &total); });
    report("argmax", [&] { compute::max_element(x.begin(), x.end()); });
    report("cumsum", [&] { compute::inclusive_scan(x.begin(), x.end(), out.begin()); });
    report("filter",
           [&] { compute::copy_if(x.begin(), x.end(), out.begin(), compute::_1 > 0.5f); });
    report(
        "sort_by_key", [&] { compute::sort_by_key(keys.begin(), keys.end(), values.begin()); },
        [&] { keys = narrow; });
    report_sort("sort", floats);
    report_sort("sort_uint32", narrow);
    report_sort("sort_uint64", wide);
}
