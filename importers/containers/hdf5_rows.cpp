#include "importers/containers/hdf5_rows.h"

#include "core/result.h"
#include "core/text.h"

#include <blosc.h>

namespace kinelens {
namespace {

constexpr int bloscFilter = 32001;
constexpr std::size_t mostChunkBytes = std::size_t{256} << 20U;

} // namespace

std::vector<int> filtersOf(const HighFive::DataSet& dataset) {
    const auto creation = dataset.getCreatePropertyList();
    std::vector<int> filters(std::max(0, H5Pget_nfilters(creation.getId())));
    for (unsigned index = 0; index < filters.size(); ++index)
        filters[index] = H5Pget_filter2(creation.getId(), index, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
    return filters;
}

std::size_t chunkRowsOf(const HighFive::DataSet& dataset) {
    hsize_t rows = 0;
    if (H5Pget_chunk(dataset.getCreatePropertyList().getId(), 1, &rows) != 1 || rows == 0 || rows > mostChunkBytes / 16)
        fail(u"Its compressed chunks are not parts of a list, or are too large."_s);
    return rows;
}

StoredChunk readChunk(const HighFive::DataSet& dataset, std::size_t index) {
    const hsize_t offset = index * chunkRowsOf(dataset);
    hsize_t size = 0;
    std::uint32_t skipped = 0;
    QByteArray bytes;
    if (H5Dget_chunk_storage_size(dataset.getId(), &offset, &size) >= 0 && size <= mostChunkBytes)
        bytes.resize(static_cast<qsizetype>(size));
    if (bytes.isEmpty() || H5Dread_chunk(dataset.getId(), H5P_DEFAULT, &offset, &skipped, bytes.data()) < 0)
        fail(u"A chunk of it is missing or damaged."_s);
    return {.bytes = bytes, .filtered = skipped == 0};
}

Hdf5Rows::Hdf5Rows(HighFive::DataSet dataset, const std::string& field)
    : dataset_(std::move(dataset)), type_(HighFive::create_datatype<double>()), shape_(dataset_.getDimensions()) {
    if (!field.empty()) type_ = HighFive::CompoundType({{field, type_}});
    if (shape_.empty()) fail(u"Its %1 is one value, and no list."_s.arg(QString::fromStdString(dataset_.getPath())));
    for (const std::size_t extent : std::span(shape_).subspan(1))
        if (qMulOverflow(width_, extent, &width_) || width_ > mostChunkBytes / 8) fail(u"Its rows are too long."_s);
    const std::vector<int> filters = filtersOf(dataset_);
    byBlosc_ = filters == std::vector{bloscFilter};
    for (const int filter : filters)
        if (!byBlosc_ && filter >= H5Z_FILTER_RESERVED)
            fail(u"It is compressed with HDF5's filter %1, which cannot be undone here. Repack it with gzip."_s.arg(
                filter));
}

void Hdf5Rows::decompress(std::size_t chunk) {
    const HighFive::DataType stored = dataset_.getDataType();
    const std::size_t count = chunkRowsOf(dataset_), size = count * stored.getSize();
    const auto [bytes, filtered] = readChunk(dataset_, chunk);
    held_.resize(count);
    std::size_t plainSize = bytes.size();
    bool whole = stored.getSize() <= sizeof(double) &&
                 (!filtered || blosc_cbuffer_validate(bytes.constData(), bytes.size(), &plainSize) == 0) &&
                 plainSize == size;
    if (whole && filtered) whole = blosc_decompress_ctx(bytes.constData(), held_.data(), size, 1) > 0;
    if (whole && !filtered) std::memcpy(held_.data(), bytes.constData(), size);
    if (!whole || H5Tconvert(stored.getId(), H5T_NATIVE_DOUBLE, count, held_.data(), nullptr, H5P_DEFAULT) < 0)
        fail(u"A chunk of it is damaged."_s);
    heldChunk_ = chunk;
}

std::vector<double> Hdf5Rows::read(std::size_t first, std::size_t most) {
    std::vector<std::size_t> start(shape_.size()), count = shape_;
    start[0] = first;
    count[0] = std::min(most, rows() - first);
    std::vector<double> values(count[0] * width_);
    if (!byBlosc_) {
        if (!values.empty()) dataset_.select(start, count).read_raw(values.data(), type_);
        return values;
    }
    const std::size_t chunkRows = chunkRowsOf(dataset_);
    for (std::size_t done = 0; done < values.size();) {
        const std::size_t row = first + done, part = std::min(values.size() - done, chunkRows - row % chunkRows);
        if (heldChunk_ != row / chunkRows) decompress(row / chunkRows);
        std::copy_n(&held_[row % chunkRows], part, &values[done]);
        done += part;
    }
    return values;
}

} // namespace kinelens
