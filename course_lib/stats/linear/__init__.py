"""Lines and polynomials, fitted by least squares."""
