#pragma once

#include "core/base/array.h"

#include <QIODevice>

namespace kinelens {

/// Writes a pickle of protocol 3 piece by piece, so that it need not fit in memory. NumPy 1 and 2 both read its arrays.
class PickleWriter {
public:
    explicit PickleWriter(QIODevice& file) : file_(file) { file_.write("\x80\x03"); }

    /// What is written until the end becomes the items or, for a dict, the keys and values in turn.
    void begin() { file_.write("("); }
    void endList() { file_.write("l"); }
    void endTuple() { file_.write("t"); }
    void endDict() { file_.write("d"); }
    void finish() { file_.write("."); }

    void text(const QString& value);
    void texts(const QStringList& values);
    void integer(qint64 value);
    void array(const Array& values);

private:
    void withLength(const char* code, QByteArrayView bytes);

    QIODevice& file_;
};

} // namespace kinelens
