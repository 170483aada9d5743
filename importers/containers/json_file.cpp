#include "importers/containers/json_file.h"

#include "core/files.h"
#include "core/text.h"

namespace kinelens {

JsonFile::JsonFile(const QString& path) {
    // Python writes NaN, which JSON does not have.
    const QByteArray text = readText(path).replace("NaN", "null");
    if (const auto error = parser_.parse(text.constData(), text.size()).get(root_); error != simdjson::SUCCESS)
        fail(u"It is cut off, or is not valid JSON (%1)."_s.arg(
            QString(simdjson::error_message(error)).section(u':', 0, 0)));
}

std::optional<JsonArray> arrayOf(const MaybeJson& value) {
    JsonArray array;
    return value.get(array) == simdjson::SUCCESS ? std::optional(array) : std::nullopt;
}

JsonArray listNamed(JsonValue object, const char* key) {
    const std::optional<JsonArray> list = arrayOf(object[key]);
    if (!list) fail(u"It has no list named %1."_s.arg(inQuotes(key)));
    return *list;
}

std::optional<double> numberOf(const MaybeJson& value) {
    double number = 0;
    return value.get(number) == simdjson::SUCCESS ? std::optional(number) : std::nullopt;
}

QString textOf(const MaybeJson& value) {
    if (std::string_view text; value.get(text) == simdjson::SUCCESS) return QString::fromUtf8(text);
    const std::optional<double> number = numberOf(value);
    return number ? QString::number(*number, 'g', 17) : QString();
}

std::optional<std::vector<float>> numbersOf(const MaybeJson& value) {
    const std::optional<JsonArray> list = arrayOf(value);
    if (!list) return {};
    std::vector<float> numbers;
    numbers.reserve(list->size());
    for (const JsonValue item : *list) {
        double number = std::numeric_limits<double>::quiet_NaN();
        if (!item.is_null() && item.get(number) != simdjson::SUCCESS) return {};
        numbers.push_back(static_cast<float>(number));
    }
    return numbers;
}

} // namespace kinelens
