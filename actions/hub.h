#pragma once

#include "core/jobs/job_context.h"

namespace kinelens {

/// Whether it reads like OWNER/MODEL.
bool isHubName(const QString& text);

/// The path of a model's file: the one that resources/weights names, or else its model.safetensors. It is fetched from
/// Hugging Face, or from HF_ENDPOINT, unless it is in our cache or in that of Hugging Face's own tools, and is kept
/// only if its SHA-256 is right. `remedy` ends the message if it cannot be had.
QString fetchFromHub(const QString& name, const QString& remedy, JobContext& job);

} // namespace kinelens
