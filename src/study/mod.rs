//! Work that is made of many contests, and can be stopped, resumed and shared out.
