#include "models/engine/ops/products.h"

#include "models/engine/ops/matrix_kernels.h"

namespace kinelens::engine::ops {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;
using Factors = std::vector<std::pair<Tensor, Tensor>>;

bool hasKernel(const Tensor& x) {
    return x.is_cpu() && x.scalar_type() == at::kFloat && kernels::productKernel() != nullptr;
}

kernels::Matrix matrixOf(const Tensor& batch, std::int64_t sample) {
    return {batch.const_data_ptr<float>() + sample * batch.stride(0), batch.stride(1), batch.stride(2)};
}

/// The sum of the pairs' products, each [N, rows, depth] x [N, depth, columns], on top of a row of `start`.
Tensor multiply(Factors factors, const Tensor& start = {}) {
    for (auto& [left, right] : factors)
        if (right.stride(2) != 1 && (right.stride(1) != 1 || left.stride(2) != 1)) right = right.contiguous();
    const Tensor& first = factors.front().first;
    const std::int64_t rows = first.size(1), columns = factors.front().second.size(2);
    Tensor result = at::empty({first.size(0), rows, columns}, first.options());
    const kernels::AddProduct addProduct = kernels::productKernel();
    const float* const startRow = start.defined() ? start.const_data_ptr<float>() : nullptr;
    at::parallel_for(0, first.size(0), 1, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t sample = begin; sample < end; ++sample) {
            float* values = result.data_ptr<float>() + sample * rows * columns;
            if (startRow == nullptr) std::fill_n(values, rows * columns, 0.0F);
            for (std::int64_t row = 0; startRow != nullptr && row < rows; ++row)
                std::copy_n(startRow, columns, values + row * columns);
            for (const auto& [left, right] : factors)
                addProduct({rows, columns, left.size(2), matrixOf(left, sample), matrixOf(right, sample), values});
        }
    });
    return result;
}

/// left^T right, the way round that has the longer rows, which the kernel is quicker at.
Tensor multiplyTransposed(const Tensor& left, const Tensor& right) {
    return left.size(2) > right.size(2) ? multiply({{right.mT(), left}}).mT() : multiply({{left.mT(), right}});
}

struct BatchProduct : torch::autograd::Function<BatchProduct> {
    static Tensor forward(AutogradContext* context, const Tensor& left, const Tensor& right) {
        context->save_for_backward({left, right});
        return multiply({{left, right}});
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const Tensor dY = gradients[0].contiguous();
        return {context->needs_input_grad(0) ? multiply({{dY, saved[1].mT()}}) : Tensor(),
                multiplyTransposed(saved[0], dY)};
    }
};

struct SumOfProducts : torch::autograd::Function<SumOfProducts> {
    static Tensor forward(AutogradContext* context, at::TensorList inputs, at::TensorList weights, const Tensor& bias) {
        Factors factors;
        variable_list saved;
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            factors.emplace_back(inputs[k], weights[k].t().contiguous().expand({inputs[k].size(0), -1, -1}));
            saved.insert(saved.end(), {inputs[k], weights[k]});
        }
        context->save_for_backward(saved);
        return multiply(factors, bias.contiguous());
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const std::size_t count = saved.size() / 2;
        const Tensor dY = gradients[0].contiguous();
        variable_list result(2 * count + 1);
        for (std::size_t k = 0; k < count; ++k) {
            result[k] = multiply({{dY, saved[2 * k + 1].expand({dY.size(0), -1, -1})}});
            result[count + k] = multiplyTransposed(dY, saved[2 * k]).sum(0);
        }
        result.back() = multiply({{at::ones({1}).expand({dY.size(0), 1, dY.size(1)}), dY}}).sum(0).squeeze(0);
        return result;
    }
};

} // namespace

Tensor batchProduct(const Tensor& left, const Tensor& right) {
    return hasKernel(left) ? BatchProduct::apply(left, right) : at::bmm(left, right);
}

Tensor sumOfProducts(at::TensorList inputs, at::TensorList weights, const Tensor& bias) {
    if (!hasKernel(inputs[0])) return at::linear(at::cat(inputs, 3), at::cat(weights, 1), bias);
    std::vector<Tensor> rows;
    for (const Tensor& input : inputs)
        rows.push_back(input.contiguous().flatten(1, 2));
    return SumOfProducts::apply(at::TensorList(rows), weights, bias).unflatten(1, inputs[0].sizes().slice(1, 2));
}

} // namespace kinelens::engine::ops
