#include "core/video/codecs.h"

#include "core/modules.h"

namespace kinelens {

const Codecs& loadCodecs() {
    static const auto* const loaded = loadModule<Codecs>(KINELENS_MODULE, "kinelensCodecs", u"the video codecs"_s);
    return *loaded;
}

} // namespace kinelens
