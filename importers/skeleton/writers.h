#pragma once

#include "core/skeleton/skeleton_stream.h"
#include "importers/containers/pickle_writer.h"
#include "importers/exporter.h"

namespace kinelens {

/// People x frames x joints x coordinates, with NaN where missing.
QByteArray skeletonNpy(const Stream& stream, const WriteOptions& options);
/// A row for each person, frame and joint.
QByteArray skeletonCsv(const Stream& stream, const WriteOptions& options);
/// One pyskl annotation.
QByteArray skeletonPickle(const Stream& stream, const WriteOptions& options);
/// One frame, upright and from the front.
QByteArray skeletonPicture(const Stream& stream, const WriteOptions& options);

struct AnnotationName {
    QString id;
    qint64 label = -1;
    QString className;
};

/// The dict that pyskl keeps for each clip. Missing joints are zeros, with a score of 0.
void writeAnnotation(PickleWriter& pickle, const AnnotationName& name, const RecordedSkeletons& recorded);

} // namespace kinelens
