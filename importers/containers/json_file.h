#pragma once

#include "core/result.h"

#include <simdjson.h>

#include <vector>

namespace kinelens {

using JsonValue = simdjson::dom::element;
using JsonArray = simdjson::dom::array;

/// A value, or what a lookup gives, which may be the error that there is none.
struct MaybeJson : simdjson::simdjson_result<JsonValue> {
    MaybeJson(JsonValue value) : simdjson_result(JsonValue(value)) {}
    MaybeJson(const simdjson_result& found) : simdjson_result(found) {}
};

/// A parsed file, whose values live as long as it does.
class JsonFile {
public:
    explicit JsonFile(const QString& path);
    JsonValue root() const { return root_; }

private:
    simdjson::dom::parser parser_;
    JsonValue root_;
};

std::optional<JsonArray> arrayOf(const MaybeJson& value);
/// The list under a key. Throws, naming the key, if there is none.
JsonArray listNamed(JsonValue object, const char* key);
std::optional<double> numberOf(const MaybeJson& value);
/// A string, or a number written out. Empty for anything else.
QString textOf(const MaybeJson& value);
/// A list of numbers, in which null is NaN. None if it is anything else.
std::optional<std::vector<float>> numbersOf(const MaybeJson& value);

} // namespace kinelens
