#pragma once

#include "core/base/array.h"

#include <QString>

#include <memory>

namespace kinelens {

/// Of named arrays' values, however those are parted into rows.
class Fingerprint {
public:
    void add(const std::string& name, const Array& rows);
    QString text() const;

private:
    struct Hash;
    std::map<std::string, std::shared_ptr<Hash>> hashes_;
};

} // namespace kinelens
