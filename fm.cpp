#include <chrono>
#include <cstdio>
template <int B>
void go() {
    typedef float V __attribute__((vector_size(B)));
    V a[12];
    for (int i = 0; i < 12; i++)
        a[i] = V{} + float(i);
    V b = V{} + .999f, c = V{} + 1e-3f;
    auto t = std::chrono::steady_clock::now();
    for (long n = 0; n < 100000000; n++) {
#pragma GCC unroll 12
        for (int i = 0; i < 12; i++) {
            a[i] = a[i] * b + c;
            asm volatile("" : "+v"(a[i]));
        }
    }
    printf("%d: %.0f\n", B,
           1.2 * 2 * B / 4 / std::chrono::duration<double>(std::chrono::steady_clock::now() - t).count());
}
int main() {
    go<32>();
    go<64>();
}
