#include "viz/scene.h"

#include "viz/events/event_scene.h"
#include "viz/skeleton/skeleton_scene.h"
#include "viz/video/scene_kinds.h"

namespace kinelens {

Registry<SceneKind>& sceneKinds() {
    static Registry<SceneKind> kinds(u"view"_s,
                                     {skeletonSceneKind(), videoSceneKind(), flowSceneKind(), eventSceneKind()});
    return kinds;
}

} // namespace kinelens
