#include "models/engine_loader.h"

#include "core/modules.h"

namespace kinelens {

const engine::Engine& loadEngine() {
    static const auto* const loaded = loadModule<engine::Engine>(KINELENS_MODULE, "kinelensEngine", u"the networks"_s);
    return *loaded;
}

} // namespace kinelens
