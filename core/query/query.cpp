#include "core/query/query.h"

#include "core/query/tokens.h"
#include "core/result.h"
#include "core/text.h"

#include <QScopedValueRollback>

namespace kinelens {
namespace {

using Test = Query::Test;
using enum QueryToken::Type;

constexpr int deepestNesting = 100;

/// A value in a query. It compares as a number with numbers, and else as text, whatever the capitals.
class Operand {
public:
    explicit Operand(QString text) : text_(std::move(text)), number_(text_.toDouble(&isNumber_)) {}

    bool equals(const QVariant& value) const {
        if (comparesAsNumber(value)) return value.toDouble() == number_;
        return value.toString().compare(text_, Qt::CaseInsensitive) == 0;
    }

    bool isBelow(const QVariant& value) const {
        return comparesAsNumber(value) ? number_ < value.toDouble() : naturalLess(text_, value.toString());
    }

private:
    bool comparesAsNumber(const QVariant& value) const {
        if (!isNumber_ || !value.isValid()) return false;
        bool numeric = false;
        value.toDouble(&numeric);
        return numeric;
    }

    QString text_;
    bool isNumber_ = false;
    double number_;
};

class Parser {
public:
    Parser(const QString& text, const QueryFields& fields, QStringList& mentioned)
        : tokens_(tokenise(text)), fields_(fields), mentioned_(mentioned) {}

    Test parse() {
        if (peek().type == End) return [](qsizetype) { return true; };
        Test test = anyOf();
        if (peek().type != End) expected(u"\"and\", \"or\" or the end"_s);
        return test;
    }

private:
    const QueryToken& peek(qsizetype ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
    bool takeIf(bool wanted) { return wanted && ++at_ > 0; }
    bool takeSymbol(QStringView symbol) { return takeIf(peek().isSymbol(symbol)); }
    bool takeKeyword(QStringView keyword) { return takeIf(peek().isKeyword(keyword)); }

    [[noreturn]] void expected(const QString& what) const {
        if (peek().type == End) refuse(u"The query ends where %1 should follow."_s.arg(what));
        refuse(u"Expected %1 at %2. Put a value that holds brackets, commas or signs in quotes."_s.arg(
            what, inQuotes(peek().text)));
    }

    Test anyOf() {
        QList<Test> tests{allOf()};
        while (takeKeyword(u"or"))
            tests << allOf();
        return [tests](qsizetype item) {
            return std::ranges::any_of(tests, [=](const Test& test) { return test(item); });
        };
    }

    Test allOf() {
        QList<Test> tests{term()};
        while (takeKeyword(u"and"))
            tests << term();
        return [tests](qsizetype item) {
            return std::ranges::all_of(tests, [=](const Test& test) { return test(item); });
        };
    }

    Test term() {
        const QScopedValueRollback nested(depth_, depth_ + 1);
        if (depth_ > deepestNesting) refuse(u"The query nests more than %1 deep."_s.arg(deepestNesting));
        if (takeKeyword(u"not")) return std::not_fn(term());
        if (takeSymbol(u"(")) {
            Test inner = anyOf();
            if (!takeSymbol(u")")) expected(u"\")\""_s);
            return inner;
        }
        const qsizetype afterNot = peek(1).isKeyword(u"not") ? 2 : 1;
        if (peek(afterNot).isKeyword(u"in") && (peek(afterNot + 1).isSymbol(u"(") || fields_.contains(peek().text)))
            return membership();
        if (peek(1).type == Symbol && !u"(),"_s.contains(peek(1).text)) return comparison();
        return search();
    }

    /// Quoted text, or the words up to the next "and", "or" or sign.
    QString value() {
        if (peek().type == Quoted) return tokens_[at_++].text;
        QStringList words;
        while (peek().type == Word && !peek().isKeyword(u"and") && !peek().isKeyword(u"or"))
            words << tokens_[at_++].text;
        if (words.isEmpty()) expected(u"a value"_s);
        return words.join(u' ');
    }

    const QueryField& field() {
        const QString name = tokens_[at_++].text;
        for (auto entry = fields_.begin(); entry != fields_.end(); ++entry)
            if (entry.key().compare(name, Qt::CaseInsensitive) == 0) {
                mentioned_ << entry.key();
                return *entry;
            }
        refuse(u"There is no field %1. Choose from: %2."_s.arg(inQuotes(name), fields_.keys().join(u", ")));
    }

    Operand choice(const QueryField& asked) {
        const QString text = value();
        if (asked.choices && !text.isEmpty() && !asked.choices->contains(text, Qt::CaseInsensitive))
            refuse(u"%1 is not a value of %2. Choose from: %3. Put one that holds \"and\" or brackets in quotes."_s.arg(
                inQuotes(text), mentioned_.last(), someOf(*asked.choices, 12)));
        return Operand(text);
    }

    static Test isAmong(const QueryField& asked, const QList<Operand>& operands) {
        return [valueOf = asked.value, operands](qsizetype item) {
            const QVariant value = valueOf(item);
            return std::ranges::any_of(operands, [&](const Operand& operand) { return operand.equals(value); });
        };
    }

    Test membership() {
        const QueryField& asked = field();
        const bool negated = takeKeyword(u"not");
        ++at_;
        if (!takeSymbol(u"(")) expected(u"a list in brackets"_s);
        QList<Operand> operands{choice(asked)};
        while (takeSymbol(u","))
            operands << choice(asked);
        if (!takeSymbol(u")")) expected(u"\")\""_s);
        return negated ? std::not_fn(isAmong(asked, operands)) : isAmong(asked, operands);
    }

    Test comparison() {
        const QueryField& asked = field();
        const QString sign = tokens_[at_++].text;
        if (sign == u"=") return isAmong(asked, {choice(asked)});
        if (sign == u"!=") return std::not_fn(isAmong(asked, {choice(asked)}));
        if (sign == u"~") return contains({asked}, value());
        return [valueOf = asked.value, operand = Operand(value()), above = sign.startsWith(u'>'),
                orEqual = sign.endsWith(u'=')](qsizetype item) {
            const QVariant value = valueOf(item);
            if (!value.isValid()) return false;
            return operand.equals(value) ? orEqual : operand.isBelow(value) == above;
        };
    }

    static Test contains(const QList<QueryField>& searched, const QString& text) {
        return [searched, text](qsizetype item) {
            return std::ranges::any_of(searched, [&](const QueryField& field) {
                return field.value(item).toString().contains(text, Qt::CaseInsensitive);
            });
        };
    }

    Test search() {
        QList<QueryField> searched;
        for (const QueryField& field : fields_)
            if (field.searched) searched << field;
        return contains(searched, value());
    }

    QList<QueryToken> tokens_;
    const QueryFields& fields_;
    QStringList& mentioned_;
    qsizetype at_ = 0;
    int depth_ = 0;
};

} // namespace

Query::Query(const QString& text, const QueryFields& fields) : test_(Parser(text, fields, mentioned_).parse()) {}

QString Query::literal(const QString& value) {
    const bool oneWord = !value.isEmpty() && std::ranges::all_of(value, [](QChar c) { return c.isLetterOrNumber(); });
    const bool keyword = QStringList{u"and"_s, u"or"_s}.contains(value, Qt::CaseInsensitive);
    return oneWord && !keyword ? value : inQuotes(QString(value).replace(u'"', u"\"\""_s));
}

} // namespace kinelens
