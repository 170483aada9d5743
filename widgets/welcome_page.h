#pragma once

#include <QWidget>

namespace kinelens {

/// What an empty window offers.
class WelcomePage : public QWidget {
    Q_OBJECT

public:
    /// A button for each action, with its status tip as the explanation.
    WelcomePage(const QList<QAction*>& offers, const QStringList& recentProjects);

Q_SIGNALS:
    void projectChosen(const QString& folder);
};

} // namespace kinelens
