#include "actions/train/train.h"
#include "plugins/plugins.h"
#include "tests/support/synthetic_project.h"
#include "tests/support/window_driver.h"
#include "widgets/dialogs/dialog_form.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QSpinBox>
#include <QTableWidget>
#include <QTreeWidget>

using namespace kinelens;
using namespace kinelens::testing;

/// Plugins, devices and clusters in the real window.
class LabWindowTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    std::unique_ptr<MainWindow> window_;

    OpenProject& project() const { return window_->workbench()->project(); }

    QAction* command(const QString& start) const {
        for (QAction* action : window_->findChildren<QAction*>())
            if (action->text().startsWith(start)) return action;
        fail(u"There is no command "_s + start);
    }

    QDialog* trainDialog(const QString& name) const {
        QDialog* dialog = openDialog(window_.get(), Qt::Key_T);
        retype(child<QLineEdit>(dialog, "Name"), name);
        choose(child<QComboBox>(dialog, "Model"), u"res-tcn"_s);
        retype(dialog->findChild<QLineEdit*>("epochs"), u"2"_s);
        return dialog;
    }

private Q_SLOTS:
    void initTestCase() {
        registerPlugins();
        importPaths(Project::openOrCreate(folder_.filePath(u"project"_s)),
                    {writeSmallDataset(folder_.filePath(u"clips"_s))});
        window_ = std::make_unique<MainWindow>();
        window_->open({folder_.filePath(u"project"_s)});
        window_->show();
        activate(window_.get());
        waitUntil("the project is read", [&] { return project().isLoaded(); });
    }

    void cleanupTestCase() { window_.reset(); }

    void aPanelIsAWorkspace() {
        press(Qt::Key_6, Qt::ControlModifier);
        auto* table = child<QTableWidget>(window_.get());
        QCOMPARE(QSize(table->columnCount(), table->rowCount()), QSize(12, 8));
        click(table->viewport(), table->visualItemRect(table->item(1, 2)).center());
        QTRY_COMPARE(child<QTableView>(window_.get(), "clips")->model()->rowCount(), 1);
        QCOMPARE(window_->workbench()->current().clip()->attributes[u"subject"_s].toInt(), 3);
    }

    void theDialogListsThem() {
        command(u"Plugins"_s)->trigger();
        auto* dialog = child<QDialog>(window_.get());
        QTRY_COMPARE_WITH_TIMEOUT(child<QTreeWidget>(dialog)->topLevelItemCount(), 4, 60'000);
        dialog->reject();
        activate(window_.get());
    }

    void aPluginsModelTrainsOnTheChosenDevice() {
        QDialog* dialog = trainDialog(u"here"_s);
        choose(child<QComboBox>(dialog, "Device"), u"cpu"_s);
        child<QSpinBox>(dialog, "Clips at a time")->setValue(8);
        acceptWhenReady(dialog);
        waitUntil("it is trained", [&] { return project().runName() == u"here"; });
        QCOMPARE(project().run()->run.model(), "res-tcn");
        QCOMPARE(std::pair(project().hardware().device, project().hardware().atOnce), std::pair(u"cpu"_s, 8LL));
    }

    void aJobGoesToAClusterAndComesBack() {
        QDialog* dialog = trainDialog(u"there"_s);
        const QString job = folder_.filePath(u"job"_s);
        choose(child<QComboBox>(dialog, "Device"), u"cluster cuda"_s);
        waitUntil("it asks for a folder",
                  [&] { return child<QLabel>(dialog, "verdict")->text().contains(u"Name a folder"); });
        retype(child<QLineEdit>(dialog, "Export to"), job);
        acceptWhenReady(dialog);
        waitUntil("it is exported", [&] { return QFileInfo::exists(job + u"/job.slurm"_s); });

        JobContext quiet;
        train(Project::open(job + u"/project"_s), {.run = u"there"_s, .resume = true}, quiet);
        QTimer::singleShot(0, this, [&] {
            auto* chooser = child<QFileDialog>(window_.get());
            child<QLineEdit>(chooser, "fileNameEdit")->setText(job);
            static_cast<QDialog*>(chooser)->accept();
        });
        command(u"Import runs"_s)->trigger();
        waitUntil("it is back", [&] { return project().runName() == u"there"; });
        QCOMPARE(project().comparison()->run.name(), "here");
    }
};

KINELENS_TEST(LabWindowTest);
#include "lab_window_test.moc"
