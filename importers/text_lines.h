#pragma once

#include "core/result.h"
#include "core/text.h"

#include <QByteArrayView>

#include <fast_float/fast_float.h>

#include <cstring>
#include <span>

namespace kinelens {

/// Walks through text whose lines hold fields between spaces. Blank lines are passed over, and errors give the line.
class TextLines {
public:
    explicit TextLines(QByteArrayView text)
        : at_(text.begin()), lineEnd_(text.begin()), end_(text.end()), newline_(text.contains('\n') ? '\n' : '\r') {}

    /// Moves to the next line that holds something. Returns false at the end.
    bool advance() {
        while (lineEnd_ != end_) {
            at_ = number_++ == 0 ? lineEnd_ : lineEnd_ + 1;
            const void* newline = std::memchr(at_, newline_, end_ - at_);
            lineEnd_ = newline != nullptr ? static_cast<const char*>(newline) : end_;
            skipSpaces();
            if (at_ != lineEnd_) return true;
        }
        return false;
    }

    void next(const char* expected) {
        if (advance()) return;
        if (number_ == 0) fail(u"The file is empty."_s);
        fail(u"The file is cut off: it ends at line %1, where %2 should follow."_s.arg(number_).arg(expected));
    }

    QLatin1StringView word() {
        const char* start = at_;
        while (at_ != lineEnd_ && !isSpace(*at_))
            ++at_;
        const QLatin1StringView found(start, at_);
        skipSpaces();
        return found;
    }

    /// NaN if the next word is missing or is no number.
    float numberOrNan() {
        const QLatin1StringView text = word();
        float value = std::numeric_limits<float>::quiet_NaN();
        fast_float::from_chars(text.begin(), text.end(), value);
        return value;
    }

    bool atLineEnd() const { return at_ == lineEnd_; }

    /// Fills `values` from the rest of the line, which must hold that many numbers and no more.
    void numbers(std::span<float> values) {
        for (float& value : values)
            value = number();
        if (!atLineEnd()) reject(u"expected %1, but found more"_s.arg(counted(std::ssize(values), u"number"_s)));
    }

    template <typename Number = float>
    Number number(const char* expected = "a number") {
        Number value{};
        const auto parsed = fast_float::from_chars(at_, lineEnd_, value);
        if (parsed.ec != std::errc() || (parsed.ptr != lineEnd_ && !isSpace(*parsed.ptr))) {
            const QByteArrayView found = word().left(30);
            reject(u"expected %1, but found %2"_s.arg(expected, found.isEmpty() ? u"the end of the line"_s
                                                                                : inQuotes(QString::fromUtf8(found))));
        }
        at_ = parsed.ptr;
        skipSpaces();
        return value;
    }

    /// The next line, which holds one whole number and nothing else.
    qint64 countLine(const char* expected) {
        next(expected);
        const auto count = number<std::uint32_t>(expected);
        if (at_ != lineEnd_) reject(u"expected %1 alone"_s.arg(expected));
        return count;
    }

    [[noreturn]] void reject(const QString& cause) const {
        fail(u"Line %1: %2."_s.arg(QString::number(number_), cause));
    }

private:
    static bool isSpace(char c) { return c == ' ' || c == '\t' || c == '\r'; }

    void skipSpaces() {
        while (at_ != lineEnd_ && isSpace(*at_))
            ++at_;
    }

    const char* at_;
    const char* lineEnd_;
    const char* end_;
    char newline_;
    qint64 number_ = 0;
};

} // namespace kinelens
