#pragma once

// LibTorch holds Gloo, but most of its packages lack Gloo's headers, which its own include. It only points to these
// types, and we never touch one, so their names are enough.

#include <chrono>
#include <string>
#include <vector>

namespace gloo {

struct Context {
    void setTimeout(std::chrono::milliseconds timeout);
};

namespace transport {
struct Device;
struct UnboundBuffer {};
} // namespace transport

namespace rendezvous {
struct Store {
    virtual ~Store() = default;
    virtual void set(const std::string& key, const std::vector<char>& value) = 0;
    virtual std::vector<char> get(const std::string& key) = 0;
    virtual void wait(const std::vector<std::string>& keys) = 0;
    virtual void wait(const std::vector<std::string>& keys, const std::chrono::milliseconds& timeout) = 0;
};
} // namespace rendezvous

} // namespace gloo
