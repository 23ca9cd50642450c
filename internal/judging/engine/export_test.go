package engine

// The parts of the cache's key that no course can change.
var MachineID, GavelID = &machineID, &gavelID

// MeasureSpeed lets a test stand for a machine of any speed.
var MeasureSpeed = &measureSpeed
