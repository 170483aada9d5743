#pragma once

#include <QString>

#include <matio.h>

#include <memory>

namespace kinelens {

/// A MATLAB file of version 5 to 7. It belongs to one thread.
class MatFile {
public:
    using Variable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

    explicit MatFile(const QString& path);

    /// Without its values. Null if there is none.
    Variable find(const char* name) const;
    void readValues(matvar_t& variable) const;

private:
    std::unique_ptr<mat_t, decltype(&Mat_Close)> file_;
};

} // namespace kinelens
