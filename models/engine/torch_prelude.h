#pragma once

// The part of LibTorch that the engine uses, precompiled. <torch/torch.h> takes twice as long.
#include <ATen/ATen.h>
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Parallel.h>
#include <torch/csrc/autograd/custom_function.h>
#include <torch/nn/module.h>
