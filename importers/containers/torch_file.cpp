// torch.save pickles each tensor as a call with its storage's key, an offset, a shape and strides. The storages follow:
// as files of a zip archive or, before version 1.6, one after another behind five pickles.

#include "importers/containers/torch_file.h"

#include "core/files.h"
#include "core/result.h"
#include "core/text.h"
#include "importers/containers/pickle.h"
#include "importers/containers/zip_archive.h"

#include <QtEndian>

namespace kinelens {
namespace {

struct StoredTensor {
    std::string name;
    QString storage;
    QString type; ///< NumPy's code.
    qint64 offset;
    Shape shape;
    Shape strides;

    qint64 valueBytes() const { return type.last(1).toInt(); }
};

const PickleValue& itemOf(const PickleValue& value, std::size_t index) {
    if (index >= value.items.size()) fail(u"A tensor in it is damaged."_s);
    return *value.items[index];
}

qint64 countOf(const PickleValue& value) {
    if (!(value.number >= 0 && value.number < 1e10)) fail(u"A tensor in it is damaged."_s);
    return static_cast<qint64>(value.number);
}

StoredTensor tensorOf(const QByteArray& name, const PickleValue& call, const PickleValue& storage) {
    static const QMap<QByteArray, QString> types{{"torch.FloatStorage", u"<f4"_s},
                                                 {"torch.HalfStorage", u"<f2"_s},
                                                 {"torch.DoubleStorage", u"<f8"_s},
                                                 {"torch.IntStorage", u"<i4"_s},
                                                 {"torch.LongStorage", u"<i8"_s}};
    StoredTensor tensor{name.toStdString(), itemOf(storage, 2).text(), types.value(itemOf(storage, 1).bytes),
                        countOf(itemOf(call, 1))};
    if (tensor.type.isEmpty()) fail(u"A tensor in it is damaged."_s);
    for (std::size_t axis = 0; axis < itemOf(call, 2).items.size(); ++axis) {
        tensor.shape.push_back(countOf(itemOf(itemOf(call, 2), axis)));
        tensor.strides.push_back(countOf(itemOf(itemOf(call, 3), axis)));
    }
    return tensor;
}

QList<StoredTensor> tensorsIn(const PickleValue& dict) {
    QList<StoredTensor> tensors;
    const PickleValue* inner = dict.find("state_dict") != nullptr ? dict.find("state_dict") : dict.find("model");
    const std::vector<PickleValue*>& items = (inner != nullptr ? *inner : dict).items;
    for (std::size_t at = 0; at + 1 < items.size(); at += 2) {
        const PickleValue* value = items[at + 1];
        if (value->bytes.endsWith("_rebuild_parameter")) value = &itemOf(*value, 0);
        // DataParallel puts this before every name.
        const QByteArray& name = items[at]->bytes;
        if (value->bytes.contains("_rebuild_tensor"))
            tensors << tensorOf(name.startsWith("module.") ? name.mid(7) : name, *value, itemOf(*value, 0));
    }
    if (tensors.isEmpty()) fail(u"It holds no dict of tensors."_s);
    return tensors;
}

Array valuesOf(const StoredTensor& tensor, QByteArrayView storage) {
    double count = 1, last = static_cast<double>(tensor.offset);
    for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
        count *= static_cast<double>(tensor.shape[axis]);
        last += static_cast<double>(tensor.shape[axis] - 1) * static_cast<double>(tensor.strides[axis]);
    }
    if (const qint64 available = storage.size() / tensor.valueBytes();
        std::max(count - 1, last) >= static_cast<double>(available))
        fail(u"The values of %1 are cut off."_s.arg(tensor.name));
    Array array = Array::filled(tensor.shape);
    const ReadNumber read = numberReader(tensor.type);
    Shape place(tensor.shape.size());
    for (qint64 at = tensor.offset, bytes = tensor.valueBytes(); float& value : array.values()) {
        value = static_cast<float>(read(storage.data() + at * bytes));
        for (std::size_t axis = place.size(); axis-- > 0;) {
            at += tensor.strides[axis];
            if (++place[axis] < tensor.shape[axis]) break;
            at -= std::exchange(place[axis], 0) * tensor.strides[axis];
        }
    }
    return array;
}

NamedArrays readArchive(const QString& path) {
    const QMap<QString, QByteArray> files = readZip(path, {});
    const QString pickleName = files.keys().filter(QRegularExpression(uR"(\A[^/]*/data\.pkl\z)"_s)).value(0);
    if (pickleName.isEmpty()) fail(u"It is a zip archive, but not one of PyTorch's."_s);
    const Pickle pickle(files[pickleName], Pickle::Tensors::Allowed);
    NamedArrays arrays;
    for (const StoredTensor& tensor : tensorsIn(pickle.root()))
        arrays[tensor.name] = valuesOf(tensor, files.value(pickleName.chopped(4) + u'/' + tensor.storage));
    return arrays;
}

/// A magic number, a version, facts of the machine, what was saved, and the storages' keys.
std::deque<Pickle> takePickles(QByteArrayView& rest) {
    std::deque<Pickle> pickles;
    while (pickles.size() < 5)
        rest.slice(
            pickles.emplace_back(QByteArray::fromRawData(rest.data(), rest.size()), Pickle::Tensors::Allowed).size());
    return pickles;
}

NamedArrays readSequence(const QString& path) {
    const QByteArray contents = readWhole(path);
    QByteArrayView rest = contents;
    const std::deque<Pickle> pickles = takePickles(rest);
    const QList<StoredTensor> tensors = tensorsIn(pickles[3].root());
    NamedArrays arrays;
    for (const PickleValue* key : pickles[4].root().items) {
        const auto user = std::ranges::find(tensors, key->text(), &StoredTensor::storage);
        const qint64 valueBytes = user != tensors.end() ? user->valueBytes() : 4;
        const qint64 count = rest.size() < 8 ? -1 : qFromLittleEndian<qint64>(rest.data());
        if (count < 0 || count > (rest.size() - 8) / valueBytes) fail(u"It is cut off."_s);
        for (const StoredTensor& tensor : tensors)
            if (tensor.storage == key->text())
                arrays[tensor.name] = valuesOf(tensor, rest.sliced(8, count * valueBytes));
        rest.slice(8 + count * valueBytes);
    }
    return arrays;
}

} // namespace

Array pickledTensor(const PickleValue& call) {
    const PickleValue& saved = itemOf(itemOf(call, 0), 0);
    const QByteArray contents = saved.bytes.endsWith(".encode") ? itemOf(saved, 0).text().toLatin1() : saved.bytes;
    QByteArrayView rest = contents;
    const std::deque<Pickle> pickles = takePickles(rest);
    return valuesOf(tensorOf("a tensor", call, pickles[3].root()), rest.mid(8));
}

NamedArrays readTorchWeights(const QString& path) {
    auto arrays = attempt([&] { return readBytes(path, 2) == "PK" ? readArchive(path) : readSequence(path); });
    if (!arrays) fail(path + u": "_s + arrays.error().message);
    return std::move(*arrays);
}

} // namespace kinelens
