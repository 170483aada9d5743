#include "importers/containers/pickle.h"

#include "core/result.h"
#include "core/text.h"
#include "importers/containers/pickle_machine.h"

#include <QStringDecoder>

namespace kinelens {
namespace {

using enum PickleValue::Type;

const PickleValue& itemOf(const PickleValue* value, std::size_t index) {
    if (value == nullptr || index >= value->items.size()) fail(u"An array in it is damaged."_s);
    return *value->items[index];
}

bool calls(const PickleValue& value, QByteArrayView name) {
    return value.type == Call && value.bytes.endsWith(name);
}

NdArray arrayFrom(const PickleValue* extents, const PickleValue& type, bool fortranOrder, const PickleValue& data) {
    Shape shape;
    for (std::size_t axis = 0; extents != nullptr && axis < extents->items.size(); ++axis)
        shape.push_back(static_cast<std::int64_t>(std::clamp(itemOf(extents, axis).number, -1.0, 1e15)));
    // Protocols before 3 have no bytes, and write them as text that is to be encoded in Latin-1.
    const auto bytes =
        std::make_shared<const QByteArray>(calls(data, ".encode") ? itemOf(&data, 0).text().toLatin1() : data.bytes);
    return {shape, itemOf(type.state, 1).text() + itemOf(&type, 0).text(), fortranOrder, *bytes, bytes};
}

} // namespace

const PickleValue* PickleValue::find(QByteArrayView key) const {
    for (std::size_t at = 0; type == Dict && at + 1 < items.size(); at += 2)
        if (items[at]->bytes == key) return items[at + 1];
    return nullptr;
}

QString PickleValue::text() const {
    if (calls(*this, ".scalar") && itemOf(&itemOf(this, 0), 0).bytes.startsWith('U')) { // NumPy's own strings
        const PickleValue& data = itemOf(this, 1);
        const QByteArray wide =
            calls(data, ".encode") ? QString::fromUtf8(itemOf(&data, 0).bytes).toLatin1() : data.bytes;
        return QStringDecoder(QStringDecoder::Utf32LE)(wide);
    }
    return type == Text || type == Bytes ? QString::fromUtf8(bytes) : QString();
}

std::optional<double> PickleValue::toNumber() const {
    if (type == Number) return number;
    if (calls(*this, ".scalar") && text().isEmpty()) return toArray().floats().front();
    return {};
}

NdArray PickleValue::toArray() const {
    if (calls(*this, ".scalar")) return arrayFrom(nullptr, itemOf(this, 0), false, itemOf(this, 1));
    if (calls(*this, "._frombuffer"))
        return arrayFrom(&itemOf(this, 2), itemOf(this, 1), itemOf(this, 3).text() == u"F", itemOf(this, 0));
    if (!calls(*this, "._reconstruct")) fail(u"It has something else where a NumPy array should be."_s);
    return arrayFrom(&itemOf(state, 1), itemOf(state, 2), itemOf(state, 3).number != 0, itemOf(state, 4));
}

Pickle::Pickle(QByteArray contents, Tensors tensors) : contents_(std::move(contents)) {
    QByteArrayView rest = contents_;
    root_ = unpickle(rest, values_, tensors);
    size_ = contents_.size() - rest.size();
}

} // namespace kinelens
