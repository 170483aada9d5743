#pragma once

// Code throws Error where work fails. Where the program goes on regardless (a job, one file of an import), attempt()
// turns that into a value.

#include "core/base/error.h"

#include <QString>

#include <expected>

namespace kinelens {

[[noreturn]] inline void fail(const QString& message) {
    throw Error(message.toStdString());
}

/// For a request that is wrong in itself.
[[noreturn]] inline void refuse(const QString& message) {
    throw UsageError(message.toStdString());
}

struct Failure {
    QString message;
    bool cancelled = false;
};

template <typename T>
using Result = std::expected<T, Failure>;

template <typename Work>
Result<std::invoke_result_t<Work>> attempt(const Work& work) {
    try {
        if constexpr (std::is_void_v<std::invoke_result_t<Work>>) {
            work();
            return {};
        } else {
            return work();
        }
    } catch (const Cancelled& error) {
        return std::unexpected(Failure{.message = error.what(), .cancelled = true});
    } catch (const std::exception& error) {
        return std::unexpected(Failure{.message = error.what()});
    }
}

} // namespace kinelens
