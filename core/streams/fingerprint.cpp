#include "core/streams/fingerprint.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace kinelens {

struct Fingerprint::Hash {
    Hash() { XXH3_128bits_reset(&state); }

    void add(std::span<const std::byte> bytes) { XXH3_128bits_update(&state, bytes.data(), bytes.size()); }

    std::array<std::byte, 16> digest() const {
        XXH128_canonical_t bytes;
        XXH128_canonicalFromHash(&bytes, XXH3_128bits_digest(&state));
        return std::bit_cast<std::array<std::byte, 16>>(bytes);
    }

    XXH3_state_t state{};
};

void Fingerprint::add(const std::string& name, const Array& rows) {
    std::shared_ptr<Hash>& hash = hashes_[name];
    if (!hash) hash = std::make_shared<Hash>();
    hash->add(rows.bytes());
}

QString Fingerprint::text() const {
    Hash whole;
    for (const auto& [name, hash] : hashes_)
        whole.add(hash->digest());
    return QString::fromLatin1(QByteArrayView(whole.digest()).toByteArray().toHex());
}

} // namespace kinelens
