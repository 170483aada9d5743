#pragma once

#include "core/jobs/job_context.h"

namespace kinelens {

/// Whether it reads like OWNER/MODEL.
bool isHubName(const QString& text);

/// The path of a model's safetensors file, which is fetched from Hugging Face, or from HF_ENDPOINT, unless it is in
/// our cache or in that of Hugging Face's own tools. It is kept only if its SHA-256 is right.
QString fetchFromHub(const QString& name, JobContext& job);

} // namespace kinelens
