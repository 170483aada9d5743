#pragma once

#include "plugins/plugin_file.h"

// Each makes an entry in a registry from a plugin's declaration, or throws why it cannot. The file outlives the entry.

namespace kinelens {

void addImporter(const PluginFile& plugin);
void addExporter(const PluginFile& plugin);
void addModel(const PluginFile& plugin);

/// The declaration's "content".
inline QString contentOf(const PluginFile& plugin) {
    QString content = plugin.declaration()[u"content"].toString();
    if (!QStringList{u"skeleton"_s, u"events"_s, u"annotations"_s}.contains(content))
        fail(u"Its declaration's content is skeleton, events or annotations, not %1."_s.arg(inQuotes(content)));
    return content;
}

} // namespace kinelens
