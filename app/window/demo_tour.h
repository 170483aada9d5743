#pragma once

namespace kinelens {

class Workbench;

/// Imports the synthetic clips, trains the teacher and the student, and ends with a hint of where to click.
void startDemoTour(Workbench& workbench);

} // namespace kinelens
