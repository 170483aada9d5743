#pragma once

#include "core/events/events.h"

#include <QByteArrayView>

namespace kinelens {

/// The number that HDF5 knows Prophesee's compression by.
inline constexpr int ecfFilter = 36559;

/// One chunk of Prophesee's HDF5. Throws if it is damaged, or holds more than `most` events.
Events decodeEcf(QByteArrayView bytes, std::size_t most);

} // namespace kinelens
