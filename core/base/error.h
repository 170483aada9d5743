#pragma once

#include <stdexcept>

namespace kinelens {

/// Work failed. The message is for the user: it names the thing at fault and the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The request was wrong, and nothing was done.
class UsageError : public Error {
public:
    using Error::Error;
};

/// Unwinds a job that its owner cancelled.
class Cancelled : public Error {
public:
    Cancelled() : Error("Cancelled.") {}
};

} // namespace kinelens
