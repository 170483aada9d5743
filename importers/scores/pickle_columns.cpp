// 2s-AGCN, MS-G3D and CTR-GCN pickle a dict from each clip's name to its scores, and their labels as a pair of lists.
// pyskl pickles a list of scores, and MMAction2 a list of dicts.

#include "core/files.h"
#include "core/result.h"
#include "core/text.h"
#include "importers/containers/pickle.h"
#include "importers/containers/torch_file.h"
#include "importers/scores/columns.h"

namespace kinelens {
namespace {

using Values = std::vector<const PickleValue*>;

bool isDict(const PickleValue* value) {
    return value->type == PickleValue::Type::Dict;
}

Array numbersOf(const PickleValue& value, int depth = 0);

Array stacked(const Values& rows, int depth) {
    Array all;
    for (const PickleValue* value : rows) {
        Array row = numbersOf(*value, depth + 1);
        Shape shape = row.shape();
        shape.insert(shape.begin(), 1);
        row.reshape(shape);
        all.append(row);
    }
    return all;
}

Array numbersOf(const PickleValue& value, int depth) {
    if (depth > 4) fail(u"Its lists are nested too deeply for scores."_s);
    if (const PickleValue* item = value.find("item")) return numbersOf(*item, depth + 1); // early MMAction2
    if (value.isList()) return stacked({std::from_range, value.items}, depth);
    if (value.type == PickleValue::Type::Number) return {{}, std::vector{static_cast<float>(value.number)}};
    if (value.bytes.contains("_rebuild_tensor")) return pickledTensor(value);
    const NdArray array = value.toArray();
    return {array.shape(), array.floats()};
}

std::variant<Array, QStringList> columnOf(const Values& values) {
    if (values.empty() || values.front()->text().isEmpty()) return stacked(values, 0);
    return QStringList(values | std::views::transform(&PickleValue::text) | std::ranges::to<QStringList>());
}

/// A list or an array, of text or of numbers.
std::variant<Array, QStringList> columnOf(const PickleValue& value) {
    if (value.isList()) return columnOf(Values(std::from_range, value.items));
    // An array's state is a version, its shape, its type, its order and its values.
    const std::vector<PickleValue*> state = value.state != nullptr ? value.state->items : std::vector<PickleValue*>();
    const QString type = state.size() == 5 && state[1]->items.size() == 1 && !state[2]->items.empty()
                             ? state[2]->items[0]->text()
                             : QString();
    if (type.startsWith(u'O')) return columnOf(Values(std::from_range, state[4]->items));
    if (!type.startsWith(u'U') && !type.startsWith(u'S')) return numbersOf(value);
    return fixedStrings(state[4]->items.empty() ? state[4]->bytes : state[4]->items[0]->text().toLatin1(), type,
                        qRound64(std::clamp(state[1]->items[0]->number, 0.0, 1e9)));
}

/// Two or three of names, labels and scores, in any order. Returns false for a list of anything else.
bool addTuple(FileColumns& columns, const std::vector<PickleValue*>& items) {
    FileColumns found{columns.format};
    for (const PickleValue* item : items.size() <= 3 ? items : std::vector<PickleValue*>()) {
        auto column = attempt([&] { return columnOf(*item); }).value_or(Array());
        const auto* numbers = std::get_if<Array>(&column);
        QString name = numbers != nullptr && numbers->shape().size() > 1 ? u"scores"_s : u"labels"_s;
        if (numbers == nullptr && !found.byName.contains(u"names"_s)) name = u"names"_s;
        found.byName[name] = std::move(column);
    }
    const bool fits = items.size() > 1 && std::cmp_equal(found.byName.size(), items.size());
    if (fits) columns = found;
    return fits;
}

void addRecords(FileColumns& columns, const std::vector<PickleValue*>& records) {
    const std::vector<PickleValue*>& first = records.front()->items;
    for (std::size_t at = 0; at + 1 < first.size(); at += 2) {
        if (!isWanted(first[at]->text())) continue;
        Values values;
        for (const PickleValue* record : records)
            if (values.emplace_back(record->find(first[at]->bytes)) == nullptr)
                fail(u"Its entry %1 lacks %2."_s.arg(QString::number(values.size() - 1), inQuotes(first[at]->text())));
        columns.byName[first[at]->text()] = columnOf(values);
    }
}

void addDict(FileColumns& columns, const PickleValue& dict) {
    Values keys, values;
    for (std::size_t at = 0; at < dict.items.size(); ++at)
        (at % 2 == 0 ? keys : values).push_back(dict.items[at]);
    if (keys.size() != values.size()) fail(u"It is damaged."_s);
    if (std::ranges::none_of(keys, [](const PickleValue* key) {
            return scoreColumns.split(u' ').contains(key->text()) || key->text() == u"labels";
        })) {
        columns.byName = {{u"names"_s, columnOf(keys)}, {unnamedColumn, columnOf(values)}};
        return;
    }
    for (const auto [key, value] : std::views::zip(keys, values))
        if (isWanted(key->text())) columns.byName[key->text()] = columnOf(*value);
}

} // namespace

FileColumns readPickleColumns(const QString& path) {
    const Pickle pickle(readWhole(path), Pickle::Tensors::Allowed);
    const PickleValue* annotations = pickle.root().find("annotations");
    const PickleValue& root = annotations != nullptr ? *annotations : pickle.root();
    FileColumns columns{.format = u"pickle"_s};
    if (const PickleValue* splits = pickle.root().find("split"))
        for (std::size_t at = 0; at + 1 < splits->items.size(); at += 2)
            columns.byName[u"split "_s + splits->items[at]->text()] = columnOf(*splits->items[at + 1]);
    const std::vector<PickleValue*>& items = root.items;
    const bool hasItems = root.isList() && !items.empty();
    if (isDict(&root))
        addDict(columns, root);
    else if (hasItems && isDict(items.front()))
        addRecords(columns, items);
    else if (!hasItems || !addTuple(columns, items))
        columns.byName[unnamedColumn] = columnOf(root);
    return columns;
}

} // namespace kinelens
