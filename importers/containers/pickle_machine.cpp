// The opcodes are those that Python's pickletools documents.

#include "importers/containers/pickle_machine.h"

#include "core/result.h"
#include "core/text.h"

#include <QRegularExpression>
#include <QtEndian>

#include <ranges>
#include <unordered_map>

namespace kinelens {
namespace {

using enum PickleValue::Type;

constexpr std::size_t mostValues = 50'000'000;

[[noreturn]] void damaged() {
    fail(u"It is damaged, or is not a pickle."_s);
}

/// Protocol 0 writes strings with Python's escapes.
QString unescaped(QByteArrayView escaped, bool unicode) {
    static const QRegularExpression inUnicode(uR"(\\(?:u(\w{4})|U(\w{8})))"_s), inBytes(uR"(\\(?:x(\w{2})|(.)))"_s);
    const QString text = QString::fromLatin1(escaped);
    QString plain;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : (unicode ? inUnicode : inBytes).globalMatch(text)) {
        plain += text.mid(done, match.capturedStart() - done);
        done = match.capturedEnd();
        QString code = match.captured(match.lastCapturedIndex());
        if (code.size() == 1)
            plain += code.replace(u'n', u'\n').replace(u'r', u'\r').replace(u't', u'\t');
        else
            plain += QStringView(QChar::fromUcs4(code.toUInt(nullptr, 16)));
    }
    return plain + text.mid(done);
}

class Machine {
public:
    Machine(QByteArrayView& rest, std::deque<PickleValue>& values, Pickle::Tensors tensors)
        : rest_(rest), values_(values), allowsTensors_(tensors == Pickle::Tensors::Allowed) {}

    const PickleValue* run() {
        for (auto code = take<quint8>(); code != '.'; code = take<quint8>())
            if (!pushAtom(code) && !buildContainer(code) && !useMemo(code) && !buildCall(code)) damaged();
        return pop();
    }

private:
    QByteArrayView take(quint64 count) {
        if (std::cmp_greater(count, rest_.size())) fail(u"It is cut off."_s);
        const auto length = static_cast<qsizetype>(count);
        return std::exchange(rest_, rest_.sliced(length)).first(length);
    }

    template <typename Integer>
    Integer take() {
        return qFromLittleEndian<Integer>(take(sizeof(Integer)).data());
    }

    QByteArrayView takeLine() {
        const qsizetype end = rest_.indexOf('\n');
        return take(end < 0 ? rest_.size() + 1 : end + 1).chopped(1);
    }

    double takeLong(quint64 length) {
        const QByteArrayView digits = take(length);
        double number = !digits.isEmpty() && static_cast<qint8>(digits.back()) < 0 ? -1 : 0;
        for (const char digit : std::views::reverse(digits))
            number = 256 * number + static_cast<quint8>(digit);
        return number;
    }

    bool push(PickleValue value) {
        if (values_.size() == mostValues) fail(u"It holds more than 50 million Python objects, the limit."_s);
        stack_.push_back(&values_.emplace_back(std::move(value)));
        return true;
    }

    bool pushNumber(double number) { return push({.type = Number, .number = number}); }
    bool pushString(PickleValue::Type type, quint64 length) {
        const QByteArrayView bytes = take(length);
        return push({.type = type, .bytes = QByteArray::fromRawData(bytes.data(), bytes.size())});
    }

    std::vector<PickleValue*> popLast(std::size_t count) {
        if (count > stack_.size()) damaged();
        std::vector<PickleValue*> items(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
        stack_.resize(stack_.size() - count);
        return items;
    }

    PickleValue* pop() { return popLast(1).front(); }

    PickleValue& top() {
        if (stack_.empty()) damaged();
        return *stack_.back();
    }

    std::vector<PickleValue*> popToMark() {
        if (marks_.empty()) damaged();
        const std::size_t mark = marks_.back();
        marks_.pop_back();
        return popLast(stack_.size() - mark);
    }

    bool extend(const std::vector<PickleValue*>& items) {
        top().items.append_range(items);
        return true;
    }

    bool pushAtom(quint8 code) {
        switch (code) {
        case 'N':
            return push({});
        case 0x88:
            return pushNumber(1);
        case 0x89:
            return pushNumber(0);
        case 'I':
        case 'L':
        case 'F':
            return pushNumber(takeLine().toByteArray().replace('L', "").toDouble());
        case 'J':
            return pushNumber(take<qint32>());
        case 'K':
            return pushNumber(take<quint8>());
        case 'M':
            return pushNumber(take<quint16>());
        case 0x8A:
            return pushNumber(takeLong(take<quint8>()));
        case 0x8B:
            return pushNumber(takeLong(take<quint32>()));
        case 'G':
            return pushNumber(qFromBigEndian<double>(take(8).data()));
        case 'V':
            return push({.type = Text, .bytes = unescaped(takeLine(), true).toUtf8()});
        case 'S':
            return push({.type = Bytes, .bytes = unescaped(takeLine(), false).removeFirst().removeLast().toLatin1()});
        case 0x8C:
            return pushString(Text, take<quint8>());
        case 'X':
            return pushString(Text, take<quint32>());
        case 0x8D:
            return pushString(Text, take<quint64>());
        case 'C':
        case 'U':
            return pushString(Bytes, take<quint8>());
        case 'B':
        case 'T':
            return pushString(Bytes, take<quint32>());
        case 0x8E:
        case 0x96:
            return pushString(Bytes, take<quint64>());
        case 0x80:
            return take<quint8>() <= 5; // the protocol
        case 0x95:
            return !take(8).isEmpty(); // a frame's length
        default:
            return code == 0x98; // marks a buffer read-only
        }
    }

    bool buildContainer(quint8 code) {
        switch (code) {
        case '(':
            marks_.push_back(stack_.size());
            return true;
        case ']':
        case ')':
        case 0x8F:
            return push({.type = List});
        case '}':
            return push({.type = Dict});
        case 'l':
        case 't':
        case 0x91:
            return push({.type = List, .items = popToMark()});
        case 'd':
            return push({.type = Dict, .items = popToMark()});
        case 0x85:
        case 0x86:
        case 0x87:
            return push({.type = List, .items = popLast(code - 0x84)});
        case 'a':
            return extend(popLast(1));
        case 's':
            return extend(popLast(2));
        case 'e':
        case 'u':
        case 0x90:
            return extend(popToMark());
        case '0':
            return pop() != nullptr;
        case '1':
            popToMark();
            return true;
        case '2':
            stack_.push_back(&top());
            return true;
        default:
            return false;
        }
    }

    bool useMemo(quint8 code) {
        const auto remember = [&](quint64 key) { return (memo_[key] = &top()) != nullptr; };
        const auto recall = [&](quint64 key) {
            return memo_.contains(key) && stack_.emplace_back(memo_[key]) != nullptr;
        };
        switch (code) {
        case 'p':
            return remember(takeLine().toULongLong());
        case 'q':
            return remember(take<quint8>());
        case 'r':
            return remember(take<quint32>());
        case 0x94:
            return remember(memo_.size());
        case 'g':
            return recall(takeLine().toULongLong());
        case 'h':
            return recall(take<quint8>());
        case 'j':
            return recall(take<quint32>());
        default:
            return false;
        }
    }

    bool pushName(QByteArrayView module, QByteArrayView name) {
        static const QRegularExpression data(
            uR"(\A(numpy\.(ndarray|dtype|_?core\.(multiarray\.(_reconstruct|scalar)|numeric\._frombuffer))|_codecs\.encode)"
            uR"(|collections\.(OrderedDict|defaultdict)|(builtins|__builtin__)\.(list|dict|set|frozenset|bytes|bytearray))\z)"_s);
        static const QRegularExpression tensor(
            uR"(\Atorch\.(_utils\._rebuild_(tensor(_v2)?|parameter)|storage\._load_from_bytes|(Float|Half|Double|Long|Int)Storage)\z)"_s);
        const QByteArray full = module.toByteArray().append('.').append(name);
        if (const QString text = QString::fromUtf8(full);
            !text.contains(data) && !(allowsTensors_ && text.contains(tensor)))
            fail(u"It asks for %1, which is code and not data. Nothing was run."_s.arg(
                inQuotes(QString::fromUtf8(full.left(100)))));
        return push({.type = Name, .bytes = full});
    }

    bool buildCall(quint8 code) {
        if (code == 'c' || code == 'i') {
            const QByteArrayView module = takeLine();
            return pushName(module, takeLine()) && code == 'c';
        }
        if (code == 'Q') return allowsTensors_; // what is kept elsewhere stays as the key that names it
        if (code != 0x93 && code != 'b' && code != 'R') return false;
        const PickleValue* second = pop();
        if (code == 'b') return (top().state = second) != nullptr;
        const PickleValue* first = pop();
        if (code == 0x93) return pushName(first->bytes, second->bytes);
        if (first->type != Name || second->items.size() > 8) damaged();
        if (first->bytes.toLower().endsWith("dict")) {
            PickleValue dict{.type = Dict};
            if (first->bytes.endsWith("OrderedDict") && !second->items.empty()) // Python 2 gave it its pairs
                for (const PickleValue* pair : second->items.front()->items)
                    if (pair->items.size() == 2) dict.items.append_range(pair->items);
            return push(std::move(dict));
        }
        return push({.type = Call, .bytes = first->bytes, .items = second->items});
    }

    QByteArrayView& rest_;
    std::deque<PickleValue>& values_;
    bool allowsTensors_;
    std::vector<PickleValue*> stack_;
    std::vector<std::size_t> marks_;
    std::unordered_map<quint64, PickleValue*> memo_;
};

} // namespace

const PickleValue* unpickle(QByteArrayView& rest, std::deque<PickleValue>& values, Pickle::Tensors tensors) {
    return Machine(rest, values, tensors).run();
}

} // namespace kinelens
