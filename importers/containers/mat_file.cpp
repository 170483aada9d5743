#include "importers/containers/mat_file.h"

#include "core/files.h"
#include "core/result.h"
#include "core/text.h"

namespace kinelens {
namespace {

/// matio tells of damage only in its log, and then returns what it has.
thread_local bool matioComplained = false;

void check(bool succeeded) {
    if (!succeeded || matioComplained) fail(u"It is cut off or damaged."_s);
}

} // namespace

MatFile::MatFile(const QString& path) : file_(nullptr, Mat_Close) {
    // matio would open the newer version with HDF5, outside our lock and our check of its links.
    if (!readBytes(path, 128).mid(124).startsWith(QByteArrayView("\x00\x01IM", 4)))
        fail(u"It is not a MAT file of version 5 to 7. Save it in MATLAB with -v7."_s);
    static std::once_flag once;
    std::call_once(once, [] { Mat_LogInitFunc("kinelens", [](int, auto*) { matioComplained = true; }); });
    matioComplained = false;
    file_.reset(Mat_Open(QFile::encodeName(path).constData(), MAT_ACC_RDONLY));
    check(file_ != nullptr);
}

MatFile::Variable MatFile::find(const char* name) const {
    Variable variable(Mat_VarReadInfo(file_.get(), name), Mat_VarFree);
    check(true);
    return variable;
}

void MatFile::readValues(matvar_t& variable) const {
    check(Mat_VarReadDataAll(file_.get(), &variable) == 0);
}

} // namespace kinelens
