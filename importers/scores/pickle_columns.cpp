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

bool isWanted(const QString& key) {
    static const QRegularExpression other(u"score|logit|prob|output|pred|feat|embed|attention|class"_s);
    return !key.startsWith(u"keypoint") &&
           (key.contains(other) || (nameColumns + u' ' + labelColumns).split(u' ').contains(key));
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
    static const QRegularExpression whole(u"\\A(logits|scores|probabilities|probs|labels|names)\\z"_s);
    Values keys, values;
    for (std::size_t at = 0; at < dict.items.size(); ++at)
        (at % 2 == 0 ? keys : values).push_back(dict.items[at]);
    if (keys.size() != values.size()) fail(u"It is damaged."_s);
    if (std::ranges::none_of(keys, [](const PickleValue* key) { return key->text().contains(whole); })) {
        columns.byName = {{u"names"_s, columnOf(keys)}, {unnamedColumn, columnOf(values)}};
        return;
    }
    for (const auto [key, value] : std::views::zip(keys, values))
        if (isWanted(key->text()))
            columns.byName[key->text()] =
                value->isList() ? columnOf({std::from_range, value->items}) : numbersOf(*value);
}

} // namespace

FileColumns readPickleColumns(const QString& path) {
    const Pickle pickle(readWhole(path), Pickle::Tensors::Allowed);
    const PickleValue* annotations = pickle.root().find("annotations");
    const PickleValue& root = annotations != nullptr ? *annotations : pickle.root();
    FileColumns columns{.format = u"pickle"_s};
    if (const PickleValue* splits = pickle.root().find("split"))
        for (std::size_t at = 0; at + 1 < splits->items.size(); at += 2)
            columns.byName[u"split "_s + splits->items[at]->text()] =
                columnOf({std::from_range, splits->items[at + 1]->items});
    const std::vector<PickleValue*>& items = root.items;
    if (isDict(&root))
        addDict(columns, root);
    else if (!root.isList() || items.empty())
        columns.byName[unnamedColumn] = numbersOf(root);
    else if (isDict(items.front()))
        addRecords(columns, items);
    else if (items.size() == 2 && items[0]->isList() && !items[0]->items.empty() &&
             !items[0]->items[0]->text().isEmpty())
        columns.byName = {
            {u"names"_s, columnOf({std::from_range, items[0]->items})},
            {u"labels"_s, items[1]->isList() ? columnOf({std::from_range, items[1]->items}) : numbersOf(*items[1])}};
    else
        columns.byName[unnamedColumn] = columnOf({std::from_range, items});
    return columns;
}

} // namespace kinelens
