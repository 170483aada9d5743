#include "importers/exporter.h"

#include "importers/skeleton/writers.h"

namespace kinelens {

Registry<Exporter>& exporters() {
    static Registry<Exporter> all(u"format to write"_s, {{u"npy"_s, skeletonKindName, skeletonNpy},
                                                         {u"csv"_s, skeletonKindName, skeletonCsv},
                                                         {u"pkl"_s, skeletonKindName, skeletonPickle},
                                                         {u"png"_s, skeletonKindName, skeletonPicture}});
    return all;
}

} // namespace kinelens
