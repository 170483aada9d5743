#pragma once

#include "core/store/hdf5.h"

#include <QByteArray>

namespace kinelens {

/// Reads a data set's rows in order, as doubles. It undoes Blosc itself, which HDF5 does only through a plugin. The
/// caller holds HDF5's lock.
class Hdf5Rows {
public:
    /// `field` names one of a compound type's. Throws if the compression is one that cannot be undone.
    explicit Hdf5Rows(HighFive::DataSet dataset, const std::string& field = {});

    std::size_t rows() const { return shape_.at(0); }
    /// The values in each row.
    std::size_t width() const { return width_; }
    std::vector<double> read(std::size_t first, std::size_t most);

private:
    void decompress(std::size_t chunk);

    HighFive::DataSet dataset_;
    HighFive::DataType type_;
    std::vector<std::size_t> shape_;
    std::size_t width_ = 1;
    bool byBlosc_ = false;
    std::optional<std::size_t> heldChunk_;
    std::vector<double> held_;
};

/// The filters that its chunks went through.
std::vector<int> filtersOf(const HighFive::DataSet& dataset);
/// Along the first axis.
std::size_t chunkRowsOf(const HighFive::DataSet& dataset);

struct StoredChunk {
    QByteArray bytes;
    bool filtered = true;
};

/// A chunk of a list, as it is on the disk.
StoredChunk readChunk(const HighFive::DataSet& dataset, std::size_t index);

} // namespace kinelens
