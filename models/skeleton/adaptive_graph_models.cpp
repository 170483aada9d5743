#include "models/skeleton/adaptive_graph_models.h"

#include "models/skeleton/skeleton_pipeline.h"

namespace kinelens {

Model aagcnModel() {
    return skeletonModel(u"aagcn"_s, u"AAGCN, the teacher: adaptive graphs, attention, full temporal convolutions"_s);
}

Model agcnNetModel() {
    return skeletonModel(u"agcnnet"_s, u"AGCNNet, the student: AAGCN with light temporal convolutions"_s);
}

} // namespace kinelens
