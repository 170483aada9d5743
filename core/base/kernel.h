#pragma once

// Marks an inner loop that is compiled from one source for the baseline and for AVX2 with FMA; the loader picks. A wide
// one is also compiled for AVX-512, which compares 64-bit integers in one step.
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__)
#define KINELENS_KERNEL __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#define KINELENS_WIDE_KERNEL __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), flatten))
#else
#define KINELENS_WIDE_KERNEL
#define KINELENS_KERNEL
#endif
