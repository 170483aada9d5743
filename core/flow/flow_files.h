#pragma once

#include "core/flow/flow_field.h"

#include <QImage>

namespace kinelens {

/// Middlebury's format. Errors name the file.
FlowField readFlo(const QString& path);
void writeFlo(const QString& path, const FlowField& flow);
inline constexpr QByteArrayView floMagic = "PIEH";

/// denseflow keeps each component as a grey image, in which 0 to 255 stand for -bound to bound pixels.
FlowField readDenseflow(const QString& xPath, const QString& yPath, float bound);
void writeDenseflow(const QString& xPath, const QString& yPath, const FlowField& flow, float bound);
/// The images do not record it. This is what TSN and MMAction2 use.
inline constexpr float usualFlowBound = 20;

} // namespace kinelens
